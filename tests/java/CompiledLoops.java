import java.util.function.IntSupplier;

/** Loops that get hot while they run, and bounds checks that the compiler removes, hoists or must keep. */
public class CompiledLoops {
    int field;
    static volatile boolean stop;

    static void show(String name, IntSupplier body) {
        try {
            System.out.println(name + " " + body.getAsInt());
        } catch (RuntimeException e) {
            System.out.println(name + " " + e);
        }
    }

    static long nested() {
        long total = 0;
        double wide = 0.5;
        float single = 1;
        String text = "kept";
        for (int i = 0; i < 12; i++) {
            for (int j = 0; j < 30; j++) {
                if (j % 7 == i) continue;
                for (int k = 0; k < 400; k++) {
                    total += i * j ^ k;
                    wide += 0.25;
                }
                single += j;
            }
        }
        return total + (long) wide + (long) single + text.length();
    }

    static synchronized int holdingTheClass() {
        int total = 0;
        for (int i = 0; i < 100_000; i++) total += i & 3;
        return Thread.holdsLock(CompiledLoops.class) ? total : -1;
    }

    static int rotating() {
        int a = 1, b = 2, c = 3;
        for (int i = 0; i < 100_001; i++) {
            int first = a;
            a = b;
            b = c;
            c = first + i;
        }
        return a * 31 + b * 7 + c;
    }

    static int withOperandsBelow(int seed) {
        return seed + switch (seed) {
            case 1 -> {
                int total = 0;
                for (int i = 0; i < 60_000; i++) total += i;
                yield total;
            }
            default -> 0;
        };
    }

    static int fill(int[] array, int from, int to, int offset) {
        for (int i = from; i < to; i++) array[i + offset] = i;
        return array[0];
    }

    static int down(int[] array, int from, int to) {
        int total = 0;
        for (int i = from; i >= to; i--) total += array[i];
        return total;
    }

    static int stride(int[] array, int from, int step) {
        int total = 0;
        for (int i = from; i < array.length; i += step) total += array[i];
        return total;
    }

    static int search(int[] array, int limit, int sought) {
        for (int i = 0; i <= limit; i++) {
            if (array[i] == sought) return i;
        }
        return -1;
    }

    static int wrapping(int from) {
        int negatives = 0;
        for (int i = from, n = 0; i <= Integer.MAX_VALUE && n < 20; i++, n++) {
            if (i < 0) negatives++;
        }
        return negatives;
    }

    static int masked(int[] table, int hash) {
        return table[(table.length - 1) & hash];
    }

    static int aliased(CompiledLoops a, CompiledLoops b, int[] x, int[] y) {
        int total = 0;
        for (int i = 0; i < 50; i++) {
            total += a.field + x[0];
            b.field = i;
            y[0] = i;
            total += a.field + x[0];
        }
        return total;
    }

    static void warmUp(int[] array) {
        for (int round = 0; round < 600; round++) {
            fill(array, 0, 50, round & 7);
            down(array, 59, 3);
            stride(array, 0, 1 + round % 3);
            search(array, 59, -1);
            wrapping(round);
            masked(array, round);
            aliased(new CompiledLoops(), new CompiledLoops(), new int[1], new int[1]);
        }
    }

    static void spinUntilCollected() throws InterruptedException {
        Thread spinner = new Thread(() -> {
            while (!stop) continue;
        });
        spinner.start();
        Thread.sleep(30);
        System.gc();
        stop = true;
        spinner.join();
    }

    static class Cursor {
        int position;
        double total;
    }

    /** Fields that stay in registers: stored on some paths only, perhaps by another name, and left by an exception. */
    static int advance(Cursor a, Cursor b, int[] array, int count) {
        for (int i = 0; i < count; i++) {
            a.total += array[a.position++ & 63 | i >> 12 << 6];
            if (i % 3 == 0) b.position += 2;
            if (i % 5 == 0) a.total = a.position;
        }
        return a.position * 31 + b.position + (int) a.total;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(nested());
        show("synchronized", CompiledLoops::holdingTheClass);
        show("released", () -> Thread.holdsLock(CompiledLoops.class) ? 1 : 0);
        show("rotating", CompiledLoops::rotating);
        show("operands", () -> withOperandsBelow(1));

        int[] array = new int[64];
        warmUp(array);
        show("past the end", () -> fill(array, 0, 70, 0));
        show("written before that", () -> array[63]);
        show("before the start", () -> fill(array, 3, 10, -5));
        show("offset overflows", () -> fill(array, 1, 10, Integer.MAX_VALUE));
        show("no iteration", () -> fill(array, 100, 100, 0));
        show("down too far", () -> down(array, 10, -1));
        show("down from too high", () -> down(array, 64, 0));
        show("stride overflows", () -> stride(array, 1, Integer.MAX_VALUE));
        show("ends early", () -> search(array, 1000, 5));
        show("wraps", () -> wrapping(Integer.MAX_VALUE - 5));
        show("empty table", () -> masked(new int[0], 9));
        CompiledLoops same = new CompiledLoops();
        show("aliased", () -> aliased(same, same, array, array));
        Cursor cursor = new Cursor(), other = new Cursor();
        for (int i = 0; i < 20; i++) advance(cursor, other, array, 1000);
        show("fields apart", () -> advance(cursor, other, array, 1000));
        show("fields aliased", () -> advance(cursor, cursor, array, 1000));
        show("fields left", () -> advance(cursor, other, array, 5000));
        show("fields after that", () -> advance(cursor, other, array, 0));
        spinUntilCollected();
    }
}
