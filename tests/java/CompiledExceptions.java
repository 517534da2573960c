/** Exceptions through inlined frames, handlers and monitors, often enough for their handlers to be compiled. */
public class CompiledExceptions {
    static final Object LOCK = new Object();
    static int effects;

    static class Mild extends RuntimeException {
        Mild() {
            super(null, null, false, false);
        }
    }

    static class Severe extends Mild {}

    static int risky(int n) {
        effects++;
        if (n % 5 == 1) throw new Mild();
        if (n % 5 == 2) throw new Severe();
        return 100 / (n % 5);
    }

    static synchronized int locked(int n) {
        return risky(n) + 1;
    }

    static int inBlock(int n) {
        synchronized (LOCK) {
            return locked(n) + 1;
        }
    }

    static int withFinally(int n) {
        long kept = n * 3L;
        try {
            kept += 1;
            return inBlock(n);
        } catch (Severe e) {
            return (int) kept;
        } finally {
            effects += 2;
        }
    }

    static int outermost(int n) {
        int stage = 0;
        try {
            stage = 1;
            int result = 7 + withFinally(n);
            stage = 2;
            return result + risky(n + 1);
        } catch (Mild e) {
            return -stage;
        } catch (ArithmeticException e) {
            return -10 * stage;
        }
    }

    static int caughtInPlace(int n) {
        int total = 0;
        for (int i = 0; i < 4; i++) {
            try {
                if ((n + i) % 3 == 0) throw new Mild();
                total += i;
            } catch (Mild e) {
                total += 100;
            }
        }
        return total;
    }

    // Each failing check must leave exactly the side effects that came before it.
    static void checks(int[] counts, Object[] array, int index, Object value, int length) {
        counts[0]++;
        array[index] = value;
        counts[1]++;
        counts[2] += ((Comparable<?>) value).hashCode() & 1;
        counts[3] += new int[length].length + new long[2][length].length;
    }

    static int depth(int n) {
        return n == 0 ? new Throwable().getStackTrace().length : shallow(n);
    }

    static int shallow(int n) {
        return depth(n - 1);
    }

    static int forever(int n) {
        return forever(n + 1) + 1;
    }

    static void tryChecks(Object[] array, int index, Object value, int length) {
        int[] counts = new int[4];
        try {
            checks(counts, array, index, value, length);
        } catch (RuntimeException e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(e.getClass().getName() + " " + top.getMethodName() + ":" + top.getLineNumber());
        }
        System.out.println(java.util.Arrays.toString(counts));
    }

    public static void main(String[] args) {
        long digest = 0;
        for (int n = 0; n < 4000; n++) {
            digest = digest * 31 + outermost(n) + caughtInPlace(n) + depth(n & 3);
            checks(new int[4], new String[1], 0, "a", 1);
        }
        System.out.println(digest + " " + effects);
        System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(CompiledExceptions.class));
        tryChecks(null, 0, "a", 1);
        tryChecks(new String[1], 1, "a", 1);
        tryChecks(new String[1], 0, 1, 1);
        tryChecks(new Object[1], 0, LOCK, 1);
        tryChecks(new Object[1], 0, null, 1);
        tryChecks(new Comparable<?>[1], 0, "a", -1);
        try {
            forever(0);
        } catch (StackOverflowError e) {
            System.out.println("overflowed");
        }
    }
}
