// stress-gc: 1000
import java.io.IOException;
import java.io.InputStream;
import java.util.*;
import java.util.concurrent.*;

/** The locks that the VM holds for loaders, and threads that race to load, link and initialize the same classes. */
public class ConcurrentLoading {
    public static class Base { static int initializations; static { initializations++; } }
    public static class Derived extends Base implements Callable<Integer> { public Integer call() { return initializations; } }

    static class Plain extends ClassLoader {
        final Set<Boolean> monitorHeld = ConcurrentHashMap.newKeySet();

        Plain() { super(null); }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            monitorHeld.add(Thread.holdsLock(this));
            return super.loadClass(name);
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream in = ConcurrentLoading.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) { throw new ClassNotFoundException(name, e); }
        }
    }

    static class Capable extends ClassLoader {
        static { registerAsParallelCapable(); }
        final Plain delegate = new Plain();
        volatile boolean monitorHeld;

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            monitorHeld |= Thread.holdsLock(this);
            return delegate.loadClass(name);
        }
    }

    static Set<Object> race(ExecutorService pool, ClassLoader loader) throws Exception {
        Callable<Object> task = () -> ((Callable<?>) Class.forName("ConcurrentLoading$Derived", true, loader).getConstructor().newInstance()).call();
        Set<Object> results = new HashSet<>();
        for (Future<Object> result : pool.invokeAll(Collections.nCopies(4, task))) results.add(result.get());
        return results;
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (int round = 0; round < 5; round++) {
            Plain plain = new Plain();
            Capable capable = new Capable();
            System.out.println(race(pool, plain) + " " + plain.monitorHeld + " " + race(pool, capable) + " " + capable.monitorHeld);
        }
        pool.shutdown();

        ClassLoader confused = new ClassLoader() {
            @Override public Class<?> loadClass(String name) { return name.equals("Nothing") ? null : String.class; }
        };
        for (String name : List.of("Nothing", "Other", "[LOther;", "[V", "[".repeat(256) + "I")) {
            try {
                System.out.println(Class.forName(name, false, confused));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
