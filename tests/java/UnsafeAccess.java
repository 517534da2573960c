import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import sun.misc.Unsafe;

/** Unsafe reads and writes fields, elements and native memory, and the collector sees the references it stores. */
// flags: -Xmx16m
public class UnsafeAccess {
    static Object shared;
    static int initializations;
    byte small = -3;
    char letter = '\uffee';
    long large = 1L << 40;
    double real = 0.5;
    Object link;

    static class Lazy {
        static { initializations++; }
        int field = 7;
    }

    static long offset(Unsafe unsafe, String name) throws NoSuchFieldException {
        return unsafe.objectFieldOffset(UnsafeAccess.class.getDeclaredField(name));
    }

    static void fields(Unsafe unsafe) throws ReflectiveOperationException {
        UnsafeAccess object = new UnsafeAccess();
        Object[] array = new Object[1000];
        System.gc();
        long large = offset(unsafe, "large"), last = Unsafe.ARRAY_OBJECT_BASE_OFFSET + 999L * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
        System.out.println(unsafe.getByte(object, offset(unsafe, "small")) + " " + (int) unsafe.getCharVolatile(object, offset(unsafe, "letter")));
        System.out.println(unsafe.compareAndSwapLong(object, large, 0, 1) + " " + unsafe.getAndAddLong(object, large, -1));
        unsafe.putDoubleVolatile(object, offset(unsafe, "real"), -2.25);

        Field field = UnsafeAccess.class.getDeclaredField("shared");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), new StringBuilder("static"));
        unsafe.compareAndSwapObject(object, offset(unsafe, "link"), null, new StringBuilder("field"));
        unsafe.getAndSetObject(array, last, new StringBuilder("element"));
        for (int i = 0; i < 200; i++) array[0] = i % 2 == 0 ? new byte[100_000] : null;
        System.out.println(object.large + " " + object.real + " " + shared + " " + object.link + " " + array[999]);
    }

    static void memory(Unsafe unsafe) {
        long address = unsafe.reallocateMemory(unsafe.allocateMemory(4), 16);
        unsafe.setMemory(address, 16, (byte) 0x81);
        unsafe.putLong(address + 3, 0x0102030405060708L);
        byte[] bytes = new byte[16];
        unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 16);
        System.out.println(Arrays.toString(bytes) + " " + unsafe.getShort(address + 1) + " " + unsafe.getFloat(address + 5));
        unsafe.freeMemory(address);

        ByteBuffer swapped = ByteBuffer.allocateDirect(16).put(bytes).flip().order(ByteOrder.BIG_ENDIAN);
        short[] shorts = new short[8];
        int[] ints = new int[4];
        long[] longs = new long[2];
        swapped.asShortBuffer().get(shorts);
        swapped.asIntBuffer().get(ints);
        swapped.asLongBuffer().get(longs);
        System.out.println(Arrays.deepToString(new Object[] {shorts, ints, longs}));
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        fields(unsafe);
        memory(unsafe);
        System.out.println(initializations + " " + ((Lazy) unsafe.allocateInstance(Lazy.class)).field + " " + initializations);
        System.out.println(unsafe.addressSize() + " " + unsafe.pageSize());
        try {
            unsafe.allocateInstance(Runnable.class);
        } catch (InstantiationException e) {
            System.out.println(e);
        }
    }
}
