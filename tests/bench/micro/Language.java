import java.util.Arrays;

/** What the bytecode itself does. */
class Language {
    interface Shape { int sides(); }
    record Triangle() implements Shape { public int sides() { return 3; } }
    record Square() implements Shape, Cloneable { public int sides() { return 4; } }
    record Pentagon() implements Shape { public int sides() { return 5; } }
    record Hexagon() implements Shape, Cloneable { public int sides() { return 6; } }
    record Point(int x, int y) {}

    static final Shape[] SHAPES = {new Triangle(), new Square(), new Pentagon(), new Hexagon()};

    static class AllocateObjects implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                Point point = new Point(i, 1);
                Sweep.sink = point;
                sum += point.x();
            }
            return sum;
        }
    }

    static class AllocateArrays implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                int[] array = new int[i & 127];
                Sweep.sink = array;
                sum += array.length;
            }
            return sum;
        }
    }

    static class CloneArray implements Sweep.Benchmark {
        final int[] array = new int[8];

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                int[] copy = array.clone();
                Sweep.sink = copy;
                sum += copy.length;
            }
            return sum;
        }
    }

    static class Boxing implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                Long boxed = (long) i;
                Sweep.sink = boxed;
                sum += boxed;
            }
            return sum;
        }
    }

    static class InterfaceCalls implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += SHAPES[i & 3].sides();
            return sum;
        }
    }

    static class TypeChecks implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += SHAPES[i & 3] instanceof Cloneable ? 1 : 0;
            return sum;
        }
    }

    static class Recursion implements Sweep.Benchmark {
        static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += fibonacci(10 + (i & 1));
            return sum;
        }
    }

    static class ThrowWithTrace implements Sweep.Benchmark {
        static int fail(int depth) {
            if (depth == 0) throw new IllegalStateException();
            return fail(depth - 1) + 1;
        }

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                try {
                    fail(8);
                } catch (IllegalStateException e) {
                    sum++;
                }
            }
            return sum;
        }
    }

    static class ThrowPrebuilt implements Sweep.Benchmark {
        static final RuntimeException SIGNAL = new RuntimeException();

        static int fail(int depth) {
            if (depth == 0) throw SIGNAL;
            return fail(depth - 1) + 1;
        }

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                try {
                    fail(8);
                } catch (RuntimeException e) {
                    sum++;
                }
            }
            return sum;
        }
    }

    static class CopyShortArrays implements Sweep.Benchmark {
        final Object[] from = new Object[32], to = new Object[32];

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                System.arraycopy(from, i & 3, to, 1, i & 15);
                sum += to.length;
            }
            return sum;
        }
    }

    static class FillArray implements Sweep.Benchmark {
        final int[] array = new int[1024];

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                Arrays.fill(array, i);
                sum += array[i & 1023];
            }
            return sum;
        }
    }

    static class CompareArrays implements Sweep.Benchmark {
        final byte[] a = new byte[1024], b = new byte[1024];

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += Arrays.equals(a, b) ? 1 : 0;
            return sum;
        }
    }

    static class SumArray implements Sweep.Benchmark {
        final int[] array = new int[1024];
        { Arrays.setAll(array, i -> i); }

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) for (int value : array) sum += value;
            return sum;
        }
    }

    static class IdentityHash implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += new Object().hashCode() == 0 ? 1 : 0;
            return sum;
        }
    }
}
