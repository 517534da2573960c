// flags: -Dmarker=given
// stress-gc: 5000
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** What java.lang.management must say on any JVM. */
public class ManagementBeans {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void describe(Thread thread, Thread.State state, String owner) {
        ThreadInfo info;
        do {
            Thread.yield();
            info = THREADS.getThreadInfo(thread.getId(), 1);
        } while (info.getThreadState() != state || !owner.equals(info.getLockOwnerName()));
        System.out.println(info.getThreadName() + " " + info.getLockInfo().getClassName() + " "
                + info.getStackTrace().length + " " + (info.getBlockedCount() + info.getWaitedCount() > 0));
    }

    static void lockBoth(Object first, Object second, CountDownLatch ready) {
        synchronized (first) {
            ready.countDown();
            while (ready.getCount() > 0) Thread.yield();
            synchronized (second) {}
        }
    }

    static void threads() {
        System.out.println(Arrays.toString(THREADS.findMonitorDeadlockedThreads()) + " " + THREADS.getThreadInfo(1L << 40));
        long started = THREADS.getTotalStartedThreadCount();
        Object left = new int[0], right = new ArrayList<>();
        CountDownLatch ready = new CountDownLatch(2);
        Thread one = start("one", () -> lockBoth(left, right, ready));
        Thread two = start("two", () -> lockBoth(right, left, ready));
        describe(one, Thread.State.BLOCKED, "two");
        describe(two, Thread.State.BLOCKED, "one");
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        describe(start("parked", lock::lock), Thread.State.WAITING, "main");
        System.out.println(THREADS.findMonitorDeadlockedThreads().length + " " + (THREADS.getTotalStartedThreadCount() >= started + 3));
        System.out.println(THREADS.getThreadCount() - THREADS.getDaemonThreadCount() + " " + (THREADS.getPeakThreadCount() > 3));
        System.out.println(THREADS.dumpAllThreads(false, false)[0].getThreadName());
        System.out.println((THREADS.getCurrentThreadCpuTime() > 0) + " " + (THREADS.getThreadUserTime(one.getId()) >= 0)
                + " " + THREADS.getThreadCpuTime(1L << 40));
    }

    static synchronized void printOwnLocks(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                ThreadInfo info = THREADS.getThreadInfo(new long[] {Thread.currentThread().getId()}, true, true)[0];
                for (MonitorInfo monitor : info.getLockedMonitors())
                    System.out.println(monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
                System.out.println(info.getLockedSynchronizers().length);
            }
        }
    }

    static void heldLocks() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        start("holder", () -> {
            lock.lock();
            synchronized (lock) {
                printOwnLocks("outer", new int[0]);
            }
        }).join();
    }

    static void mixedDeadlock() {
        int before = THREADS.findDeadlockedThreads().length;
        ReentrantLock lock = new ReentrantLock();
        Object monitor = new long[0];
        Thread locker = start("locker", () -> {
            lock.lock();
            describe(start("synchronizer", () -> { synchronized (monitor) { lock.lock(); } }), Thread.State.WAITING, "locker");
            synchronized (monitor) {
                System.out.println("not deadlocked");
            }
        });
        describe(locker, Thread.State.BLOCKED, "synchronizer");
        System.out.println(THREADS.findDeadlockedThreads().length - before + " " + THREADS.findMonitorDeadlockedThreads().length);
    }

    static void delays() throws InterruptedException {
        long self = Thread.currentThread().getId();
        System.out.println(THREADS.getThreadInfo(self).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(20);
        System.out.println(THREADS.getThreadInfo(self).getWaitedTime() >= 19);
    }

    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) count += collector.getCollectionCount();
        return count;
    }

    static void memory() {
        long before = collections();
        System.gc();
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        System.out.println((collections() > before) + " " + (memory.getHeapMemoryUsage().getUsed() > 0) + " "
                + (memory.getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory()) + " "
                + (memory.getNonHeapMemoryUsage().getUsed() > 0));
        Set<MemoryType> types = EnumSet.noneOf(MemoryType.class);
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed() && pool.getMemoryManagerNames().length > 0) types.add(pool.getType());
        System.out.println(types);
    }

    /** Nothing is loaded or collected while a switch is on, so nothing is logged. */
    static void verbosity() {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        for (boolean wanted : new boolean[] {false, true}) {
            classes.setVerbose(wanted);
            memory.setVerbose(wanted);
            boolean ofClasses = classes.isVerbose(), ofMemory = memory.isVerbose();
            memory.setVerbose(false);
            classes.setVerbose(false);
            System.out.println(ofClasses + " " + ofMemory);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Dmarker=given") + " " + (runtime.getPid() == ProcessHandle.current().pid()));
        System.out.println((Math.abs(System.currentTimeMillis() - runtime.getStartTime() - runtime.getUptime()) < 10_000)
                + " " + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100));
        threads();
        heldLocks();
        mixedDeadlock();
        delays();
        memory();
        verbosity();
    }
}
