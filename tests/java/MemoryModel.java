// carafe-flags: -Xbatch
// stress-gc: 5000
// stress-deopt: 200
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

/**
 * Litmus tests: each looks for an outcome that the Java memory model forbids (JLS 17.4 to 17.7). On x86-64 the processor
 * reorders only a store with a later load, so most of them watch the compiler: a plain read comes before and after the
 * edge, and the second must not reuse the first.
 */
public class MemoryModel {
    static final int STEPS = 4000;
    static final long NANOS_PER_TEST = 12_000_000;
    static final VarHandle INT, LONG, DOUBLE, ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    static {
        try {
            INT = MethodHandles.lookup().findVarHandle(Cell.class, "plain", int.class);
            LONG = MethodHandles.lookup().findVarHandle(Cell.class, "plainLong", long.class);
            DOUBLE = MethodHandles.lookup().findVarHandle(Cell.class, "plainDouble", double.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final class Cell {
        int data, plain;
        long plainLong;
        double plainDouble;
        Object plainObject;
        volatile int anInt;
        volatile long aLong;
        volatile double aDouble;
        volatile Integer anObject = 0;
        final int[] array = new int[1];
        final AtomicInteger atomic = new AtomicInteger();
        final Lock lock = new ReentrantLock();

        synchronized void set(int value) { plain = value; }
        synchronized int get() { return plain; }
    }

    static volatile int staticA, staticB;
    static volatile boolean forbidden;

    static void require(boolean holds) {
        if (!holds) forbidden = true;
    }

    interface Action {
        void run() throws Exception;
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                forbidden = true;
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    /** Runs both at once, as nearly as can be. */
    static void race(Action first, Action second) throws Exception {
        AtomicInteger ready = new AtomicInteger();
        Thread other = start(() -> {
            meet(ready);
            second.run();
        });
        meet(ready);
        first.run();
        other.join();
    }

    static void meet(AtomicInteger ready) {
        ready.incrementAndGet();
        while (ready.get() < 2) Thread.yield();
    }

    /** Repeats for a time rather than a count, so that a faster tier gets more tries. */
    static void test(String name, Action trial) throws Exception {
        forbidden = false;
        long end = System.nanoTime() + NANOS_PER_TEST;
        for (int trials = 0; trials < 2 || System.nanoTime() < end; trials++) trial.run();
        System.out.println(name + (forbidden ? ": FORBIDDEN OUTCOME" : ": ok"));
    }

    interface StoreThenLoad {
        int step(Cell mine, Cell theirs, int value);
    }

    /** Dekker: two threads each publish a count and then read the other's. They cannot both miss each other's step. */
    static void storeLoad(String name, StoreThenLoad first, StoreThenLoad second) throws Exception {
        int[] firstSaw = new int[STEPS + 1], secondSaw = new int[STEPS + 1];
        test("store then load, " + name, () -> {
            Cell a = new Cell(), b = new Cell();
            staticA = staticB = 0;
            race(() -> count(first, a, b, firstSaw), () -> count(second, b, a, secondSaw));
            for (int step = 1; step <= STEPS; step++) {
                int missed = firstSaw[step] + 1;
                require(missed > STEPS || secondSaw[missed] >= step);
            }
        });
    }

    static void storeLoad(String name, StoreThenLoad both) throws Exception { storeLoad(name, both, both); }

    static void count(StoreThenLoad access, Cell mine, Cell theirs, int[] saw) {
        for (int step = 1; step <= STEPS; step++) saw[step] = access.step(mine, theirs, step);
    }

    static void storeLoadOrder() throws Exception {
        storeLoad("volatile int", (a, b, n) -> { a.anInt = n; return b.anInt; });
        storeLoad("volatile long", (a, b, n) -> { a.aLong = n; return (int) b.aLong; });
        storeLoad("volatile double", (a, b, n) -> { a.aDouble = n; return (int) b.aDouble; });
        storeLoad("volatile reference", (a, b, n) -> { a.anObject = n; return b.anObject; });
        storeLoad("volatile static", (a, b, n) -> { staticA = n; return staticB; },
                (a, b, n) -> { staticB = n; return staticA; });
        storeLoad("setVolatile", (a, b, n) -> { INT.setVolatile(a, n); return (int) INT.getVolatile(b); });
        storeLoad("array element", (a, b, n) -> {
            ELEMENT.setVolatile(a.array, 0, n);
            return (int) ELEMENT.getVolatile(b.array, 0);
        });
        storeLoad("fullFence", (a, b, n) -> {
            INT.setOpaque(a, n);
            VarHandle.fullFence();
            return (int) INT.getOpaque(b);
        });
        storeLoad("atomic", (a, b, n) -> { a.atomic.incrementAndGet(); return b.atomic.get(); });
        storeLoad("monitors", (a, b, n) -> { a.set(n); return b.get(); });
    }

    /** The data is written before its number is sent. `receive` reads data, number and data, and gives the lag. */
    static void message(String name, ObjIntConsumer<Cell> send, ToIntFunction<Cell> receive) throws Exception {
        test("message by " + name, () -> {
            Cell cell = new Cell();
            race(() -> {
                for (int step = 1; step <= STEPS; step++) {
                    cell.data = step;
                    send.accept(cell, step);
                }
            }, () -> {
                for (int step = 1; step <= STEPS; step++) require(receive.applyAsInt(cell) <= 0);
            });
        });
    }

    static int lag(int before, int number, int after) { return before < 0 ? 1 : number - after; }

    static int afterFence(int value) {
        VarHandle.acquireFence();
        return value;
    }

    static int locked(Cell cell, IntSupplier access) {
        cell.lock.lock();
        try {
            return access.getAsInt();
        } finally {
            cell.lock.unlock();
        }
    }

    static void messagePassing() throws Exception {
        message("volatile", (c, n) -> c.anInt = n, c -> lag(c.data, c.anInt, c.data));
        message("volatile long", (c, n) -> c.aLong = n, c -> lag(c.data, (int) c.aLong, c.data));
        message("release", (c, n) -> INT.setRelease(c, n), c -> lag(c.data, (int) INT.getAcquire(c), c.data));
        message("fences", (c, n) -> { VarHandle.releaseFence(); INT.setOpaque(c, n); },
                c -> lag(c.data, afterFence((int) INT.getOpaque(c)), c.data));
        message("lazySet", (c, n) -> c.atomic.lazySet(n), c -> lag(c.data, c.atomic.get(), c.data));
        message("exchange", (c, n) -> c.atomic.getAndSet(n), c -> lag(c.data, c.atomic.compareAndExchange(-1, 0), c.data));
        message("monitor", Cell::set, c -> lag(c.data, c.get(), c.data));
        message("lock", (c, n) -> locked(c, () -> c.plain = n), c -> lag(c.data, locked(c, () -> c.plain), c.data));
    }

    /** Two threads count, and no step may be lost. */
    static void counter(String name, Consumer<Cell> increment, ToLongFunction<Cell> total) throws Exception {
        test("counting with " + name, () -> {
            Cell cell = new Cell();
            Action count = () -> {
                for (int step = 0; step < STEPS; step++) increment.accept(cell);
            };
            race(count, count);
            require(total.applyAsLong(cell) == 2 * STEPS);
        });
    }

    /** Each value written has two equal halves. */
    static void whole(String name, ObjLongConsumer<Cell> write, ToLongFunction<Cell> read) throws Exception {
        test("no tearing of " + name, () -> {
            Cell cell = new Cell();
            Action access = () -> {
                for (long step = 0; step < STEPS; step++) {
                    long value = read.applyAsLong(cell);
                    require((int) value == (int) (value >> 32));
                    write.accept(cell, step << 32 | step);
                }
            };
            race(access, access);
        });
    }

    static void atomicity() throws Exception {
        counter("a monitor", c -> { synchronized (c) { c.plain++; } }, c -> c.plain);
        counter("a lock", c -> locked(c, () -> c.plain++), c -> c.plain);
        counter("getAndAdd", c -> LONG.getAndAdd(c, 1L), c -> c.plainLong);
        counter("compareAndSet", c -> c.atomic.updateAndGet(n -> n + 1), c -> c.atomic.get());
        whole("volatile long", (c, bits) -> c.aLong = bits, c -> c.aLong);
        whole("volatile double", (c, bits) -> c.aDouble = Double.longBitsToDouble(bits),
                c -> Double.doubleToRawLongBits(c.aDouble));
        whole("opaque double", (c, bits) -> DOUBLE.setOpaque(c, Double.longBitsToDouble(bits)),
                c -> Double.doubleToRawLongBits((double) DOUBLE.getOpaque(c)));
        test("neighbouring bytes", () -> {
            byte[] bytes = new byte[2];
            race(() -> { for (int step = 0; step < STEPS; step++) bytes[0]++; },
                    () -> { for (int step = 0; step < STEPS; step++) bytes[1]++; });
            require(bytes[0] == (byte) STEPS && bytes[1] == (byte) STEPS);
        });
    }

    record Frozen(int number, long[] reachable) {}

    static void finalFields() throws Exception {
        test("final fields", () -> {
            Cell cell = new Cell();
            race(() -> {
                for (int step = 1; step <= STEPS; step++) cell.plainObject = new Frozen(step, new long[] {0, -step});
            }, () -> {
                for (int step = 1; step <= STEPS; step++) {
                    Thread.onSpinWait();
                    if (cell.plainObject instanceof Frozen frozen)
                        require(frozen.number > 0 && frozen.reachable[1] == -frozen.number);
                }
            });
        });
    }

    /** `await` is long enough in its loop to be compiled there. If it never sees the signal, the program hangs. */
    static void signal(String name, Consumer<Cell> await, BiConsumer<Cell, Thread> send) throws Exception {
        test("waiting for " + name, () -> {
            Cell cell = new Cell();
            Thread waiter = start(() -> {
                int before = cell.data;
                await.accept(cell);
                require(before >= 0 && cell.data == 1);
            });
            Thread.sleep(3);
            cell.data = 1;
            send.accept(cell, waiter);
            waiter.join();
        });
    }

    static void awaitNotification(Cell cell) {
        synchronized (cell) {
            try {
                while (cell.plain == 0) cell.wait();
            } catch (InterruptedException expected) {
                // The other way to be told.
            }
        }
    }

    static void progress() throws Exception {
        signal("a volatile", c -> { while (c.anInt == 0) {} }, (c, waiter) -> c.anInt = 1);
        signal("a volatile double", c -> { while (c.aDouble == 0) {} }, (c, waiter) -> c.aDouble = 1);
        signal("a volatile static", c -> { while (staticA != -1) {} staticA = 0; }, (c, waiter) -> staticA = -1);
        signal("an opaque", c -> { while ((int) INT.getOpaque(c) == 0) {} VarHandle.acquireFence(); },
                (c, waiter) -> INT.setRelease(c, 1));
        signal("an acquire", c -> { while ((int) INT.getAcquire(c) == 0) {} }, (c, waiter) -> INT.setRelease(c, 1));
        signal("a monitor", c -> { while (c.get() == 0) {} }, (c, waiter) -> c.set(1));
        signal("an interrupt", c -> { while (!Thread.interrupted()) {} }, (c, waiter) -> waiter.interrupt());
        signal("an interrupted wait", MemoryModel::awaitNotification, (c, waiter) -> waiter.interrupt());
        signal("notify", MemoryModel::awaitNotification, (c, waiter) -> { synchronized (c) { c.set(1); c.notify(); } });
        signal("unpark", c -> { while (c.anInt == 0) LockSupport.park(); },
                (c, waiter) -> { c.anInt = 1; LockSupport.unpark(waiter); });
    }

    static void threadLife() throws Exception {
        test("start and join", () -> {
            Cell cell = new Cell();
            cell.data = 1;
            start(() -> cell.data++).join();
            require(cell.data == 2);
        });
        test("isAlive", () -> {
            Cell cell = new Cell();
            cell.data = 1;
            Thread thread = start(() -> cell.data++);
            while (thread.isAlive()) Thread.yield();
            require(cell.data == 2);
        });
    }

    static int outside;

    static class Slow {
        static int inside;

        static {
            staticB = -1;
            LockSupport.parkNanos(20_000_000);
            for (int step = 0; step < STEPS; step++) inside = outside = read() + 1; // So read() is compiled by now.
        }

        static int read() { return inside; }
    }

    static void classInitialization() throws Exception {
        forbidden = false;
        race(Slow::read, () -> {
            while (staticB != -1) Thread.yield();
            require(lag(outside, Slow.read(), outside) == 0 && outside == STEPS);
        });
        System.out.println("class initialization: " + (forbidden ? "FORBIDDEN OUTCOME" : "ok"));
    }

    public static void main(String[] args) throws Exception {
        storeLoadOrder();
        messagePassing();
        atomicity();
        finalFields();
        progress();
        threadLife();
        classInitialization();
    }
}
