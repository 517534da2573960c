import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** A thread's states from start to end, and what interrupts, uncaught exceptions and Thread.stop do to it. */
@SuppressWarnings({"deprecation", "removal"})
public class ThreadLife {
    interface Action {
        void run() throws InterruptedException;
    }

    static final Object lock = new Object();
    static volatile long turns;

    static void attempt(Action action) {
        try {
            action.run();
            System.out.println("  returned, interrupted " + Thread.interrupted());
        } catch (InterruptedException e) {
            System.out.println("  " + e + ", interrupted " + Thread.interrupted());
        }
    }

    static Thread startAndAwait(Thread.State state, Action action) {
        Thread thread = new Thread(() -> attempt(action));
        thread.start();
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    static void interruptIn(String name, Thread.State state, Action action) throws InterruptedException {
        System.out.println(name);
        Thread thread = startAndAwait(state, action);
        thread.interrupt();
        thread.join();
        System.out.println("  " + thread.getState() + " " + thread.isAlive() + " " + thread.getThreadGroup());
        Thread.currentThread().interrupt();
        attempt(action);
    }

    static void waitFor(long millis) throws InterruptedException {
        synchronized (lock) {
            lock.wait(millis);
        }
    }

    static void parkUntilInterrupted(long nanos) {
        do {
            if (nanos == 0) LockSupport.park();
            else LockSupport.parkNanos(nanos);
        } while (!Thread.currentThread().isInterrupted());
    }

    static void interrupts() throws InterruptedException {
        interruptIn("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptIn("wait", Thread.State.WAITING, () -> waitFor(0));
        interruptIn("timed wait", Thread.State.TIMED_WAITING, () -> waitFor(Long.MAX_VALUE));
        interruptIn("park", Thread.State.WAITING, () -> parkUntilInterrupted(0));
        interruptIn("timed park", Thread.State.TIMED_WAITING, () -> parkUntilInterrupted(Long.MAX_VALUE));
        Thread blocked;
        synchronized (lock) {
            blocked = startAndAwait(Thread.State.BLOCKED, () -> waitFor(1));
        }
        blocked.join();
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
    }

    static void stopping() throws InterruptedException {
        Thread spinner = new Thread(() -> {
            while (true) turns++;
        }, "spinner");
        spinner.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " ended by " + e));
        spinner.start();
        while (turns == 0) Thread.yield();
        spinner.suspend();
        long seen = turns;
        System.gc();
        System.out.println("stood still " + (turns == seen));
        spinner.resume();
        while (turns == seen) Thread.yield();
        spinner.stop();
        spinner.join();
    }

    static void crowdEndsAtOnce() throws InterruptedException {
        var gate = new java.util.concurrent.CountDownLatch(1);
        var passed = new java.util.concurrent.atomic.AtomicInteger();
        Thread[] crowd = new Thread[200];
        for (int i = 0; i < crowd.length; i++) {
            crowd[i] = new Thread(() -> {
                try {
                    gate.await();
                    passed.incrementAndGet();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            crowd[i].start();
        }
        gate.countDown();
        for (Thread thread : crowd) thread.join();
        System.out.println(passed + " " + Thread.getAllStackTraces().containsKey(crowd[0]));
    }

    public static void main(String[] arguments) throws InterruptedException {
        crowdEndsAtOnce();
        TreeSet<String> names = new TreeSet<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) names.add(thread.getName());
        for (String name : new String[] {"main", "Reference Handler", "Finalizer"})
            System.out.println(name + " " + names.contains(name));
        interrupts();
        stopping();

        Thread main = Thread.currentThread();
        new Thread(() -> attempt(main::join)).start();
    }
}
