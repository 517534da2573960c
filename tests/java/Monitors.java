// memory: 1000
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Monitors exclude, nest, keep identity hashes, and wake those who wait, with collections in between. */
public class Monitors {
    interface Action {
        void run() throws Exception;
    }

    static final Object lock = new Object();
    static int counter;

    static Thread start(Action action) {
        Thread thread = new Thread(() -> attempt(action));
        thread.start();
        return thread;
    }

    static void attempt(Action action) {
        try {
            action.run();
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static void nest(Object object, int depth, Action innermost) {
        synchronized (object) {
            if (depth > 0) nest(object, depth - 1, innermost);
            else attempt(innermost);
            if (!Thread.holdsLock(object)) throw new AssertionError("lost at depth " + depth);
        }
    }

    static void nesting() {
        for (int depth : new int[] {0, 1, 62, 63, 64, 65, 200}) {
            Object object = new Object();
            int[] hash = {0};
            nest(object, depth, () -> {});
            nest(object, depth, () -> {
                hash[0] = object.hashCode();
                object.wait(1);
                System.gc();
            });
            System.gc();
            System.out.println(depth + ": " + Thread.holdsLock(object) + " " + (hash[0] == object.hashCode()));
        }
    }

    static class Tally {
        int count;

        synchronized void add() {
            count++;
        }
    }

    /** Two objects entered again by turns, thin and hashed; then locks that follow each other at once. */
    static void interleaving() throws InterruptedException {
        for (boolean isHashed : new boolean[] {false, true}) {
            Tally a = new Tally(), b = new Tally();
            if (isHashed) List.of(a, b).hashCode();
            nest(a, 2, () -> nest(b, 70, () -> nest(a, 2, () -> nest(b, 1, System::gc))));
            Action addTwice = () -> {
                for (int i = 0; i < 5000; i++) {
                    a.add();
                    a.add();
                    b.add();
                }
            };
            Thread other = start(addTwice);
            attempt(addTwice);
            other.join();
            System.out.println(a.count + " " + b.count + " " + Thread.holdsLock(a) + " " + Thread.holdsLock(b));
        }
    }

    static void exclusion() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(start(() -> {
                for (int j = 0; j < 20_000; j++) {
                    synchronized (lock) {
                        int seen = counter;
                        if (j % 5000 == 0) System.gc();
                        counter = seen + 1;
                    }
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("counted " + counter);
    }

    static void handOver() throws InterruptedException {
        ArrayDeque<Integer> box = new ArrayDeque<>();
        for (int i = 0; i < 3; i++) {
            start(() -> {
                for (int j = 1; j <= 300; j++) {
                    synchronized (box) {
                        while (!box.isEmpty()) box.wait();
                        box.add(j);
                        box.notifyAll();
                    }
                }
            });
        }
        int sum = 0;
        for (int i = 0; i < 900; i++) {
            synchronized (box) {
                while (box.isEmpty()) box.wait();
                sum += box.remove();
                box.notify();
            }
        }
        System.out.println("received " + sum);
    }

    public static void main(String[] arguments) throws InterruptedException {
        nesting();
        interleaving();
        exclusion();
        handOver();
        attempt(lock::wait);
        attempt(lock::notify);
        attempt(lock::notifyAll);
        nest(lock, 0, () -> lock.wait(-1));
    }
}
