import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;

/** What the compiler assumes about calls, classes and constants, and what happens when that stops being so. */
public class CompiledCalls {
    static final int ROUNDS = 6000;
    static final MethodHandle ADD, AREA, SIDES, MAKE;
    static final VarHandle COUNT;
    volatile int count;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodType toInt = MethodType.methodType(int.class);
            ADD = MethodHandles.insertArguments(
                    lookup.findStatic(Long.class, "sum", MethodType.methodType(long.class, long.class, long.class)), 0, 5L);
            AREA = lookup.findVirtual(Shape.class, "area", toInt);
            SIDES = lookup.findVirtual(Sided.class, "sides", toInt);
            MAKE = lookup.findConstructor(Shape.class, MethodType.methodType(void.class));
            COUNT = lookup.findVarHandle(CompiledCalls.class, "count", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    interface Sided {
        default int sides() {
            return 0;
        }
    }

    static class Shape implements Sided {
        int area() {
            return 1;
        }
    }

    static class Square extends Shape {
        @Override
        public int sides() {
            return 4;
        }
    }

    static class Triangle extends Shape {
        @Override
        public int sides() {
            return 3;
        }
    }

    static class Latecomer extends Shape {
        @Override
        int area() {
            return 1000;
        }
    }

    static class Lazy {
        static int value = announce();

        static int announce() {
            System.out.println("initializing");
            int total = 0;
            for (int i = 0; i < ROUNDS; i++) total += peek() + 1;
            return total;
        }
    }

    static int peek() {
        return Lazy.value;
    }

    static int sidesOf(Sided shape) {
        return shape.sides();
    }

    static Shape next(Shape shape, int round) throws ReflectiveOperationException {
        if (round != ROUNDS * 9) return shape;
        return (Shape) Class.forName("CompiledCalls$Latecomer").getDeclaredConstructor().newInstance();
    }

    // The override appears while this frame runs.
    static int overriddenMeanwhile() throws ReflectiveOperationException {
        Shape shape = new Shape();
        int total = 0;
        for (int round = 0; round < ROUNDS * 10; round++) {
            shape = next(shape, round);
            total += shape.area();
        }
        return total;
    }

    static int classify(Object value) {
        if (value instanceof Square) return 1;
        if (value instanceof Sided) return value instanceof Shape ? 2 : -1;
        if (value instanceof Shape[]) return 3;
        if (value instanceof Object[][] || value instanceof int[]) return 4;
        return value == null ? 5 : value instanceof String text ? text.length() : 6;
    }

    static double many(int a, long b, float c, double d, Object e, byte f, long g, int h, char i, double j, Object k) {
        return a + b + c + d + (e == k ? 1 : 0) + f + g + h + i + j;
    }

    static long throughHandles(CompiledCalls counter, MethodHandle variable, Shape shape) throws Throwable {
        COUNT.getAndAdd(counter, 2);
        COUNT.compareAndSet(counter, 10, 11);
        Shape made = (Shape) MAKE.invokeExact();
        return (long) ADD.invokeExact(7L) + (int) AREA.invokeExact(shape) + (int) SIDES.invokeExact((Sided) shape)
                + (int) variable.invoke(made) + (int) COUNT.getVolatile(counter);
    }

    public static void main(String[] args) throws Throwable {
        Shape[] shapes = {new Shape(), new Square(), new Triangle()};
        for (int kinds = 1; kinds <= shapes.length; kinds++) {
            int total = 0;
            for (int i = 0; i < ROUNDS; i++) total += sidesOf(shapes[i % kinds]);
            System.out.println(total);
        }
        System.out.println(overriddenMeanwhile());
        System.out.println(peek());

        Object[] values = {shapes[0], shapes[1], new Square[0], new String[0][], new int[0], null, "seventy", 1L, new Sided[0]};
        long digest = 0;
        for (int i = 0; i < ROUNDS; i++) {
            digest = digest * 31 + classify(values[i % values.length]);
            digest += (long) many(i, 2, 3, 4, values, (byte) i, 6, 7, 'x', 9, i % 2 == 0 ? values : null);
        }
        System.out.println(digest);

        CompiledCalls counter = new CompiledCalls();
        for (int i = 0; i < ROUNDS / 2; i++) digest += throughHandles(counter, i % 2 == 0 ? AREA : SIDES, shapes[i % 3]);
        System.out.println(digest);
    }
}
