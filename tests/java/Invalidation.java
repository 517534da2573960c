import java.util.concurrent.CountDownLatch;

/** A class that overrides an inlined method is loaded while several threads are inside the code that inlined it. */
public class Invalidation {
    static class Shape {
        int sides() {
            return 0;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static volatile Shape shape = new Shape();
    static final CountDownLatch ready = new CountDownLatch(3), changed = new CountDownLatch(1);

    static void change() throws Exception {
        ready.await();
        shape = (Shape) Class.forName("Invalidation$Square").getDeclaredConstructor().newInstance();
        changed.countDown();
    }

    static long spin(int rounds) {
        long wide = 1L << 40;
        for (int i = 0; i != rounds && shape.sides() == 0; i += rounds > 0 ? 1 : 0) wide ^= 0;
        return wide + shape.sides();
    }

    interface Pause {
        void run() throws Exception;
    }

    /** Each level of the recursion asks before and after the pause at the bottom. */
    static double nest(int depth, Pause pause) throws Exception {
        double before = shape.sides() + depth / 2.0;
        double inner = 0;
        if (depth > 0) inner = nest(depth - 1, pause);
        else pause.run();
        return before + inner + 10 * shape.sides();
    }

    static int catching(Pause pause) {
        int before = shape.sides();
        try {
            pause.run();
            return -1;
        } catch (Exception e) {
            return before + shape.sides();
        }
    }

    static Thread start(Pause body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    public static void main(String[] arguments) throws Exception {
        Exception failure = new Exception();
        Pause[] warming = {() -> {}, Thread::interrupted, System::nanoTime};
        for (int i = 0; i < 3000; i++) {
            spin(5);
            nest(3, warming[i % 3]);
            catching(i % 4 == 3 ? () -> { throw failure; } : warming[i % 3]);
        }
        Pause wait = () -> {
            ready.countDown();
            changed.await();
        };
        Object[] results = new Object[3];
        Thread[] threads = {
            start(() -> {
                ready.countDown();
                results[0] = spin(-1);
            }),
            start(() -> results[1] = nest(5, wait)),
            start(() -> results[2] = catching(() -> {
                wait.run();
                throw failure;
            })),
        };
        System.out.println(nest(2, Invalidation::change));
        for (Thread thread : threads) thread.join();
        for (Object result : results) System.out.println(result);
    }
}
