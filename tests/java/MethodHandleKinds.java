// stress-gc: 2000
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;

/** Every kind of method handle, their failures, variable handles and mutable call sites. */
public class MethodHandleKinds {
    interface Shape {
        int sides();
        default String kind() { return "shape"; }
    }

    static class Base implements Shape {
        static double scale = 1.5;
        volatile long count;
        public int sides() { return 0; }
        String name() { return "base"; }
        static long mix(byte b, long j, float f, double d, char c) { return (long) (b + j + f + d + c); }
    }

    static class Square extends Base {
        Square(int count) { this.count = count; }
        public int sides() { return 4; }
        String name() { return "square"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    interface Attempt { Object run() throws Throwable; }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();

    static long retargetWhileHot() throws Throwable {
        long sum = 0;
        for (int i = 1; i <= 100_000; i++) {
            if (i % 10_000 == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            sum += (int) CURRENT.invokeExact();
        }
        return sum;
    }

    static void show(Attempt attempt) {
        try {
            System.out.println(attempt.run());
        } catch (Throwable thrown) {
            System.out.println(thrown + " / " + thrown.getCause());
        }
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Square square = (Square) lookup.findConstructor(Square.class, methodType(void.class, int.class)).invokeExact(7);
        MethodHandle name = lookup.findVirtual(Base.class, "name", methodType(String.class));
        MethodHandle sides = lookup.findVirtual(Shape.class, "sides", methodType(int.class));
        MethodHandle kind = lookup.findVirtual(Square.class, "kind", methodType(String.class));
        MethodHandle mix = lookup.findStatic(Base.class, "mix",
                methodType(long.class, byte.class, long.class, float.class, double.class, char.class));
        show(() -> name.invoke(square) + " " + (int) sides.invokeExact((Shape) square) + " " + kind.invoke(square));
        show(() -> (long) mix.invokeExact((byte) -1, 1L << 40, 2f, 3d, 'a'));
        show(() -> Square.lookup().findSpecial(Base.class, "name", methodType(String.class), Square.class).invoke(square));
        show(() -> lookup.findVirtual(Shape.class, "equals", methodType(boolean.class, Object.class)).invoke(square, square));
        show(() -> lookup.unreflect(Base.class.getMethod("sides")).invoke(square));
        show(() -> lookup.revealDirect(name) + "; " + lookup.revealDirect(sides) + "; " + lookup.revealDirect(kind));

        lookup.findStaticSetter(Base.class, "scale", double.class).invokeExact(2.5);
        show(() -> Base.scale + " " + lookup.findGetter(Square.class, "count", long.class).invoke(square));
        VarHandle count = lookup.findVarHandle(Base.class, "count", long.class);
        show(() -> count.compareAndSet(square, 7L, 8L) + " " + (long) count.getAndAdd(square, 2L) + " " + square.count);

        MutableCallSite site = new MutableCallSite(MethodHandles.constant(String.class, "before"));
        MethodHandle invoker = site.dynamicInvoker();
        Attempt callSite = () -> (String) invoker.invokeExact();
        show(callSite);
        site.setTarget(name.bindTo(square));
        show(callSite);
        show(MethodHandleKinds::retargetWhileHot);

        show(() -> (String) name.invokeExact(square));
        show(() -> name.invoke((Base) null));
        show(() -> lookup.findVirtual(Base.class, "missing", methodType(void.class)));
        show(() -> lookup.findStatic(Base.class, "name", methodType(String.class)));
        show(() -> lookup.findGetter(Base.class, "count", int.class));
        show(() -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
    }
}
