import com.sun.jna.Callback;
import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The C library through JNA: proxies, registered natives, structures, and callbacks on a foreign thread. */
public class Calls {
    @Structure.FieldOrder({"quotient", "remainder"})
    public static class Division extends Structure implements Structure.ByValue {
        public int quotient, remainder;
    }

    public interface Comparison extends Callback {
        int invoke(Pointer a, Pointer b);
    }

    public interface Start extends Callback {
        Pointer invoke(Pointer argument);
    }

    public interface C extends Library {
        Division div(int a, int b);
        int snprintf(byte[] buffer, long size, String format, Object... values);
        void qsort(Pointer base, long count, long size, Comparison comparison);
        int chdir(String path) throws LastErrorException;
        int pthread_create(LongByReference thread, Pointer attributes, Start start, Pointer argument);
        int pthread_join(long thread, PointerByReference result);
    }

    static native double ldexp(double value, int exponent);
    static native long strlen(String text);
    static native Pointer memset(ByteBuffer buffer, int value, long size);

    static void sort(C c) {
        Memory numbers = new Memory(4 * 500);
        for (int i = 0; i < 500; i++) numbers.setInt(4 * i, i * 7919 % 503);
        c.qsort(numbers, 500, 4, (a, b) -> a.getInt(0) - b.getInt(0));
        System.out.println(Arrays.toString(numbers.getIntArray(4 * 490, 10)));
    }

    static void runOnForeignThread(C c) {
        Start start = argument -> {
            System.gc();
            System.out.println("daemon: " + Thread.currentThread().isDaemon());
            return argument.share(1);
        };
        LongByReference thread = new LongByReference();
        PointerByReference result = new PointerByReference();
        c.pthread_create(thread, null, start, new Pointer(41));
        c.pthread_join(thread.getValue(), result);
        System.out.println(result.getValue());
        java.lang.ref.Reference.reachabilityFence(start);
    }

    public static void main(String[] arguments) {
        C c = Native.load("c", C.class);
        Division division = c.div(47, 5);
        byte[] text = new byte[40];
        c.snprintf(text, text.length, "%d r %d, %.2f %s", division.quotient, division.remainder, 9.4, "exactly");
        System.out.println(Native.toString(text));
        try {
            c.chdir("nowhere");
        } catch (LastErrorException e) {
            System.out.println(e.getErrorCode());
        }
        sort(c);
        runOnForeignThread(c);

        Native.register("c");
        ByteBuffer buffer = ByteBuffer.allocateDirect(8);
        memset(buffer, 1, 3);
        System.out.println(ldexp(1.5, 4) + " " + strlen("carafe") + " " + Long.toHexString(buffer.getLong()));
    }
}
