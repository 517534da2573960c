// javac-flags: -g:source,lines
import java.util.List;

/** NullPointerExceptions say what failed and what was null, here without the names of variables. */
public class NullMessages {
    static NullMessages none;
    static int[][] grid = new int[2][];
    NullMessages next;
    long wide;
    int[] numbers;

    static NullMessages nothing(String text, Object[] more, long count, StringBuilder builder, List<?> list) { return null; }

    static void parameters(long first, NullMessages second) { second.wide = first; }

    static void reassigned(NullMessages parameter) {
        parameter = none;
        parameter.wide++;
    }

    static void reassignedOnOnePath(NullMessages parameter, boolean reassigns) {
        if (reassigns) parameter = none;
        parameter.wide++;
    }

    static void reassignedLaterInALoop(NullMessages parameter) {
        for (; ; parameter = none) parameter.wide++;
    }

    void receiver(int index, double[] values) {
        if (index == 0) next.toString();
        values[index] = 1.0;
    }

    static void either(boolean which, Object one, Object other) { (which ? one : other).hashCode(); }

    static void inHandler() {
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException caught) {
            caught.getCause().getMessage();
        }
    }

    static void show(Runnable action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (NullPointerException thrown) {
            System.out.println(thrown.getMessage());
        }
    }

    public static void main(String[] arguments) {
        NullMessages chain = new NullMessages();
        for (int i = 0; i < 6; i++) {
            NullMessages head = new NullMessages();
            head.next = chain;
            chain = head;
        }
        NullMessages first = chain;
        show(() -> none.wide++);
        show(() -> grid[1][0]++);
        show(() -> (new int[1][])[0][0]++);
        show(() -> grid[grid.length - 1][0] = 3);
        show(() -> grid[Math.abs(1)].clone());
        show(() -> System.out.println(first.numbers.length));
        show(() -> first.next.next.next.next.next.next.next.wide = 1);
        show(() -> nothing("", null, 0, null, null).receiver(1, null));
        show(() -> nothing("", null, 0, null, null).next.wide = 2);
        show(() -> parameters(1, null));
        show(() -> reassigned(first));
        show(() -> reassignedOnOnePath(first, true));
        show(() -> reassignedLaterInALoop(first));
        show(() -> new NullMessages().receiver(0, null));
        show(() -> first.receiver(1, null));
        show(() -> either(true, null, null));
        show(() -> ((String) (Object) none).length());
        show(() -> { synchronized (none) { none = null; } });
        show(() -> { byte[] bytes = null; bytes[0] = bytes[1]; });
        show(() -> { Integer boxed = null; System.out.println(boxed + 1); });
        show(() -> { throw null; });
        show(() -> { throw new NullPointerException(); });
        show(NullMessages::inHandler);
        java.util.function.Consumer<String> hidden = String::length;
        show(() -> hidden.accept(null));
    }
}
