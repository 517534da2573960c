import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** A full heap gives up soft references first, then throws an error that the program survives. */
// flags: -Xmx16m
// stress-gc: 2000
// memory: 5000
public class HeapExhaustion {
    static Object hoard;

    static void exhaust(String name, Runnable action) {
        try {
            action.run();
            hoard = null;
            System.out.println(name + ": fits");
        } catch (OutOfMemoryError error) {
            hoard = null;
            System.out.println(name + ": " + error.getMessage());
        }
    }

    static void chain(int links) {
        for (int i = 0; i < links; i++) hoard = new Object[] {hoard, new byte[10_000]};
    }

    public static void main(String[] arguments) {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        exhaust("soft references", () -> {
            for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[200_000]));
        });
        exhaust("a chain without end", () -> chain(Integer.MAX_VALUE));
        System.out.println("soft references left: " + cache.stream().filter(soft -> soft.get() != null).count());
        exhaust("half the heap", () -> chain(800));
        exhaust("half the heap at once", () -> hoard = new byte[7 << 20]);
        exhaust("more than the heap", () -> hoard = new long[1 << 30]);
        exhaust("more than an array", () -> hoard = new byte[Integer.MAX_VALUE]);
        exhaust("interned strings", () -> {
            for (int i = 0; i < 40; i++) ((char) ('0' + i) + "").repeat(900_000).intern();
        });
    }
}
