import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** A loader lives while anything of it is in use, and its classes' memory is used again once it is gone. */
// flags: -XX:MaxMetaspaceSize=8m
// stress-gc: 1000
// memory: 2000
public class ClassUnloading {
    public static class Plugin implements IntUnaryOperator, Runnable {
        static final int[] calls = {0};

        public int applyAsInt(int count) {
            for (int i = 0; i < count; i++) calls[0]++;
            return calls[0];
        }

        public void run() {
            throw new IllegalStateException();
        }
    }

    static class OneClassLoader extends ClassLoader {
        final Class<?> plugin = defineClass(null, bytes, 0, bytes.length);
    }

    interface Holder {
        Object hold(Class<?> plugin) throws ReflectiveOperationException;
    }

    static byte[] bytes;
    static Object held;

    static WeakReference<ClassLoader> load(Holder holder) throws ReflectiveOperationException {
        OneClassLoader loader = new OneClassLoader();
        held = holder.hold(loader.plugin);
        return new WeakReference<>(loader);
    }

    static void check(String name, Holder holder) throws ReflectiveOperationException, InterruptedException {
        WeakReference<ClassLoader> loader = load(holder);
        System.gc();
        boolean kept = !loader.refersTo(null);
        held = null;
        for (int i = 0; i < 100 && !loader.refersTo(null); i++) {
            Thread.sleep(i);
            System.gc();
        }
        System.out.println(name + ": kept " + kept + ", then unloaded " + loader.refersTo(null));
    }

    static Object failure(Class<?> plugin) throws ReflectiveOperationException {
        try {
            ((Runnable) plugin.getConstructor().newInstance()).run();
            return null;
        } catch (IllegalStateException e) {
            return e;
        }
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, InterruptedException, IOException {
        try (InputStream in = ClassUnloading.class.getResourceAsStream("ClassUnloading$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        check("class", plugin -> plugin);
        check("instance", plugin -> plugin.getConstructor().newInstance());
        check("empty array", plugin -> java.lang.reflect.Array.newInstance(plugin, 0));
        check("stack trace", ClassUnloading::failure);

        long sum = 0;
        for (int i = 0; i < 1500; i++) {
            Object plugin = new OneClassLoader().plugin.getConstructor().newInstance();
            sum += ((IntUnaryOperator) plugin).applyAsInt(i % 100 == 0 ? 20_000 : i % 7);
        }
        System.out.println(sum);
    }
}
