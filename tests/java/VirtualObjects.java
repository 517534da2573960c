// flags: -Xmx16m
// stress-gc: 500
// memory: 3000
import java.util.Arrays;

/** Objects, locks and stores that compiled code does without must be there when it meets what it has not seen. */
public class VirtualObjects {
    static final int WARM = 1000;
    static Object kept;
    static int surprise; // 1 when `rare` is set. It changes what code meets without a branch.

    static class Mixed {
        boolean truth;
        byte tiny;
        char letter;
        short little;
        int whole;
        long wide;
        float single;
        double real;
        volatile Object next;

        @Override
        public String toString() {
            return truth + " " + tiny + " " + (int) letter + " " + little + " " + whole + " " + wide + " " + single + " "
                + real + " (" + next + ")";
        }

        synchronized int divide(int divisor) { return ++whole / divisor; }
    }

    static class Step {
        Object next(Object argument) { return argument; }
    }

    static String everyType(int n, boolean rare) {
        Mixed outer = new Mixed(), inner = new Mixed();
        outer.truth = n > 0;
        outer.tiny = (byte) n;
        outer.letter = (char) -n;
        outer.little = (short) (n * 77);
        outer.next = inner;
        inner.wide = n * 0x1_0000_0001L;
        inner.single = -0f;
        inner.real = n / 7.0;
        inner.next = "text";
        long[] longs = {1L << 40, 0, n};
        Object[] both = {outer, inner, inner};
        if ((n & 1) == 0) inner.whole = n;
        for (int i = 0; i < (n & 3); i++) outer.whole += inner.tiny++;
        return rare ? Arrays.toString(both) + Arrays.toString(longs) + (both[1] == outer.next) : null;
    }

    static String boxes(int n, boolean rare) {
        Integer small = n & 63, large = n + 1000, same = large;
        Long wideSmall = (long) -(n & 63), wideLarge = n * 1000L + 1000;
        if (!rare) return small + large + wideSmall + wideLarge == 0 ? "" : null;
        return (small == Integer.valueOf(n & 63)) + " " + (large == Integer.valueOf(n + 1000)) + " " + (same == large) + " "
            + (wideSmall == Long.valueOf(-(n & 63))) + " " + large + " " + wideLarge;
    }

    static String locks(int n, boolean rare) {
        Mixed lock = new Mixed();
        String seen = null;
        synchronized (lock) {
            synchronized (lock) {
                try {
                    lock.divide(1 - surprise);
                } catch (ArithmeticException e) {
                    seen = Thread.holdsLock(lock) + " " + lock.whole;
                }
            }
            if (rare) seen += " " + Thread.holdsLock(lock);
        }
        return rare ? seen + " " + Thread.holdsLock(lock) : null;
    }

    static String escapesSometimes(int n, boolean rare) {
        Mixed made = new Mixed();
        made.whole = n;
        made.next = new int[] {n, -n};
        if (n % 8 != 0) return null;
        kept = made;
        made.wide++;
        return rare ? (kept == made) + " " + made.whole + made.wide + Arrays.toString((int[]) made.next) : null;
    }

    static final Mixed CURSOR = new Mixed();

    static String storePutOff(int n, boolean rare) {
        int[] values = new int[40 - 34 * surprise];
        Mixed cursor = CURSOR;
        try {
            cursor.wide = 0;
            for (int i = 0; i < n % 3 + 3; i++) values[(int) cursor.wide++ * 3] = i;
        } catch (ArrayIndexOutOfBoundsException e) {
            return "stopped at " + cursor.wide;
        }
        return cursor.wide == n % 3 + 3 ? null : "lost";
    }

    static final String[] STEPS = {"VirtualObjects$Step", "VirtualObjects$LateStep"};

    static class LateStep extends Step {
        @Override
        Object next(Object argument) { return null; }
    }

    static Step step = new Step();

    /** Is invalidated during a call, whose result must survive the making of the object. */
    static String invalidated(int n, boolean rare) throws ClassNotFoundException {
        Mixed made = new Mixed();
        made.whole = n;
        Object result = step.next(Class.forName(STEPS[surprise]));
        return rare ? result + " " + made : null;
    }

    /** The object has to be made when nothing else can be. */
    static String outOfMemory(int n, boolean rare) {
        Mixed made = new Mixed();
        try {
            for (int i = 0, end = 2 + (surprise << 30); i < end; i++) {
                kept = new Object[] {kept, new long[surprise * 2000]};
                made.truth = true;
            }
        } catch (OutOfMemoryError e) {
            kept = null;
            return "full: " + made.truth;
        }
        kept = null;
        return null;
    }

    interface Case {
        String run(int n, boolean rare) throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Case[] cases = {VirtualObjects::everyType, VirtualObjects::boxes, VirtualObjects::locks,
            VirtualObjects::escapesSometimes, VirtualObjects::storePutOff, VirtualObjects::invalidated,
            VirtualObjects::outOfMemory};
        for (Case each : cases) {
            surprise = 0;
            for (int n = 0; n < WARM; n++) {
                String unexpected = each.run(n, false);
                if (unexpected != null) System.out.println(unexpected);
            }
            surprise = 1;
            for (int n : new int[] {200, 203}) System.out.println(each.run(n, true));
        }
    }
}
