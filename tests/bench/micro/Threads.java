import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** Locks, threads and what they share. */
class Threads {
    static class Counter {
        long value;
        synchronized void add() { value++; }
        synchronized void addTwice() { add(); add(); }
    }

    /** Two, so that a compiler cannot keep one lock from round to round. */
    static Counter[] twoCounters() {
        Counter[] counters = {new Counter(), new Counter()};
        Sweep.sink = counters;
        return counters;
    }

    static class LockPlain implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            Counter[] counters = twoCounters();
            for (int i = 0; i < n; i++) counters[i & 1].add();
            sum += counters[0].value;
            return sum;
        }
    }

    static class LockAgain implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            Counter[] counters = twoCounters();
            for (int i = 0; i < n; i++) counters[i & 1].addTwice();
            sum += counters[0].value;
            return sum;
        }
    }

    static class LockHashed implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            Counter[] counters = twoCounters();
            for (Counter counter : counters) counter.hashCode();
            for (int i = 0; i < n; i++) counters[i & 1].add();
            sum += counters[0].value;
            return sum;
        }
    }

    static class LockContended implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            Counter[] counters = twoCounters();
            Thread other = new Thread(() -> {
                for (int i = 0; i < n; i++) counters[i & 1].add();
            });
            other.start();
            for (int i = 0; i < n; i++) counters[i & 1].add();
            other.join();
            sum += counters[0].value;
            return sum;
        }
    }

    static class LockExplicit implements Sweep.Benchmark {
        final ReentrantLock lock = new ReentrantLock();

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                lock.lock();
                sum++;
                lock.unlock();
            }
            return sum;
        }
    }

    static class ConcurrentMap implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
            for (int i = 0; i < n; i++) sum += map.merge(i & 1023, 1, Integer::sum);
            return sum;
        }
    }

    static class ThreadLocals implements Sweep.Benchmark {
        static final ThreadLocal<Integer> LOCAL = ThreadLocal.withInitial(() -> 1);

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += LOCAL.get();
            return sum;
        }
    }

    static class StartThread implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                Thread thread = new Thread();
                thread.start();
                thread.join();
                sum++;
            }
            return sum;
        }
    }

    static class HandOver implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            ArrayBlockingQueue<Integer> queue = new ArrayBlockingQueue<>(64);
            new Thread(() -> {
                try {
                    for (int i = 0; i < n; i++) queue.put(i);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }).start();
            for (int i = 0; i < n; i++) sum += queue.take();
            return sum;
        }
    }
}
