/** Running out of stack in compiled code unwinds it properly: handlers run, and monitors are released. */
// stress-gc: 5000
public class CompiledOverflow {
    static int entered, left;

    static long plain(long depth, long limit) {
        return depth == limit ? 0 : plain(depth + 1, limit) ^ depth;
    }

    static synchronized void locking(int limit) {
        entered++;
        try {
            if (limit != 0) locking(limit - 1);
        } finally {
            left++;
        }
    }

    /** Catches at the deepest level at which there is room to go on. */
    static int recovering(int limit) {
        try {
            return limit == 0 ? 0 : recovering(limit - 1);
        } catch (StackOverflowError e) {
            return (int) plain(0, 8) + 1;
        }
    }

    static int depth;

    static void runAway() {
        depth++;
        runAway();
    }

    static void overflow(String name, Runnable body) {
        try {
            body.run();
            System.out.println(name + " returned");
        } catch (StackOverflowError e) {
            System.out.println(name + " overflowed");
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int i = 0; i < 500; i++) {
            plain(0, 10);
            locking(10);
            recovering(10);
        }
        Thread small = new Thread(null, () -> {
            for (int round = 0; round < 3; round++) {
                overflow("plain", () -> plain(0, -1));
                overflow("locking", () -> locking(-1));
                System.out.println((entered == left) + " " + Thread.holdsLock(CompiledOverflow.class));
                System.out.println(recovering(-1));
                depth = 0;
                overflow("runaway", CompiledOverflow::runAway);
                System.out.println(depth > 1000 && depth < 90_000);
            }
        }, "small", 400 << 10);
        small.start();
        small.join();
    }
}
