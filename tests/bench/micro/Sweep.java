import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Runs one small benchmark for tests/bench/sweep: "Sweep NAME SECONDS wall|cpu". Without arguments, lists them. */
public class Sweep {
    /** Does its thing `n` times, and returns a sum that depends on `n` alone. */
    interface Benchmark {
        long run(int n) throws Throwable;
    }

    /** Holds what must not be optimized away. */
    static Object sink;

    private static final long BATCH_NANOS = 10_000_000;
    private static final int CHECKED_COUNT = 100;

    private static TreeMap<String, Class<?>> findBenchmarks() {
        TreeMap<String, Class<?>> found = new TreeMap<>();
        for (Class<?> group : List.of(Language.class, Threads.class, Dynamic.class, Library.class, Numbers.class)) {
            for (Class<?> member : group.getDeclaredClasses()) {
                if (Benchmark.class.isAssignableFrom(member)) found.put(member.getSimpleName(), member);
            }
        }
        return found;
    }

    /** The median time of one operation, over the batches of the second half of the run. */
    private static double measure(Benchmark benchmark, long nanos, LongSupplier clock) throws Throwable {
        double[] times = new double[1000];
        int count = 0;
        int n = 1;
        for (long start = clock.getAsLong(), now = start; count == 0 || now - start < nanos;) {
            long before = now;
            benchmark.run(n);
            now = clock.getAsLong();
            if (now - start > nanos / 2 && count < times.length) times[count++] = (double) (now - before) / n;
            if (now - before < BATCH_NANOS / 2 && n < 1 << 28) n *= 2;
        }
        Arrays.sort(times, 0, count);
        return times[count / 2];
    }

    public static void main(String[] args) throws Throwable {
        if (args.length == 0) {
            findBenchmarks().keySet().forEach(System.out::println);
            return;
        }
        Constructor<?> constructor = findBenchmarks().get(args[0]).getDeclaredConstructor();
        Benchmark benchmark = (Benchmark) constructor.newInstance();
        LongSupplier clock =
            args[2].equals("cpu") ? ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime : System::nanoTime;
        double time = measure(benchmark, (long) (Double.parseDouble(args[1]) * 1e9), clock);
        System.out.println(time + " " + benchmark.run(CHECKED_COUNT));
    }
}
