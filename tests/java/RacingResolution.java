// stress-gc: 2000
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads resolve one constant at once, and the loader fails for one of them. Both must get the same outcome. */
public class RacingResolution {
    public static class Target {}

    public static class User implements Callable<Boolean> {
        public Boolean call() {
            try {
                return Target.class != null;
            } catch (LinkageError e) {
                return false;
            }
        }
    }

    static class Fickle extends ClassLoader {
        static { registerAsParallelCapable(); }
        final AtomicInteger arrivals = new AtomicInteger(), departures = new AtomicInteger();

        Class<?> define(String name) {
            try (var in = RacingResolution.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.endsWith("$Target")) return super.loadClass(name);
            LinkageError error = arrivals.incrementAndGet() == 1 ? new LinkageError("first") : null;
            Class<?> target = error == null ? define(name) : null;
            departures.incrementAndGet();
            for (long end = System.nanoTime() + 1_000_000; departures.get() < 2 && System.nanoTime() < end;) Thread.onSpinWait();
            if (error != null) throw error;
            return target;
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        int disagreements = 0;
        for (int round = 0; round < 300; round++) {
            var user = (Callable<Boolean>) new Fickle().define("RacingResolution$User").getConstructor().newInstance();
            Future<Boolean> one = pool.submit(user), other = pool.submit(user);
            if (one.get() != other.get()) disagreements++;
        }
        pool.shutdown();
        System.out.println(disagreements + " disagreements");
    }
}
