import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Writes to address 16 if it is given an argument. */
public class Crash {
    public static void main(String[] arguments) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        scribble(unsafe, arguments.length > 0 ? 16 : unsafe.allocateMemory(8));
    }

    static void scribble(Unsafe unsafe, long address) {
        unsafe.setMemory(address, 8, (byte) 1);
    }
}
