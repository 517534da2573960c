import java.io.*;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

// Lambdas and method references of every kind, with every conversion that can lie between interface and target.
public class LambdaShapes extends ArrayList<String> {
    interface Marker {}
    interface Wide { double apply(byte b, short s, char c, int i, long j, float f); }
    interface Source<T> { T get(); }
    interface TextSource { String get(); }
    interface Bridged extends Source<String>, TextSource {}
    interface Saved<T, R> extends Function<T, R>, Serializable {}

    interface Greeter {
        private String secret() { return "secret"; }
        default Supplier<String> reveal() { return this::secret; }
        default Supplier<String> capture(int n) { return () -> secret() + n; }
        static String shout(String s) { return s.toUpperCase(Locale.ROOT); }
    }

    interface Early {
        Early FIRST = early();
        int run();
        default void makesItInitializeFirst() {}
    }

    private final int seed;

    private LambdaShapes(int seed) { this.seed = seed; }
    private int scaled(int n) { return seed * n; }
    static Early early() { return () -> 7; }
    static Runnable constant() { return () -> {}; }
    static long twice(long n) { return 2 * n; }
    static double half(double n) { return n / 2; }
    static double sum(int b, long s, int c, float i, double j, double f) { return b + s + c + i + j + f; }
    static <T> T same(T value) { return value; }
    static int count(Object... values) { return values.length; }
    static void show(String label, Object value) { System.out.println(label + ": " + value); }

    static void attempt(String label, Supplier<?> body) {
        try {
            show(label, body.get());
        } catch (RuntimeException e) {
            show(label, e.getClass().getName());
        }
    }

    void kinds() {
        IntUnaryOperator bound = this::scaled;
        ToIntBiFunction<LambdaShapes, Integer> unbound = LambdaShapes::scaled;
        IntFunction<LambdaShapes> constructor = LambdaShapes::new;
        IntFunction<long[][]> array = long[][]::new;
        UnaryOperator<int[]> copy = int[]::clone;
        Supplier<String> inherited = super::toString;
        Supplier<Object> cloned = this::clone;
        BiConsumer<Integer, Integer> guarded = this::removeRange;
        ToIntFunction<List<?>> size = List::size;
        Function<List<?>, String> text = List::toString;
        BiFunction<String, String, Integer> spread = LambdaShapes::count;
        addAll(List.of("a", "b", "c"));
        guarded.accept(0, 1);
        show("private", bound.applyAsInt(2) + " " + unbound.applyAsInt(constructor.apply(5), 3));
        show("arrays", array.apply(3).length + " " + copy.apply(new int[] {4})[0] + " " + spread.apply("x", "y"));
        show("inherited", inherited.get() + cloned.get() + size.applyAsInt(this) + text.apply(this));
        Greeter greeter = new Greeter() {};
        UnaryOperator<String> shout = Greeter::shout;
        show("interface", greeter.reveal().get() + greeter.capture(1).get() + shout.apply("x"));
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        show("widen", ((Wide) LambdaShapes::sum).apply((byte) -1, (short) 2, 'a', 4, 1L << 40, 0.5f));
        show("int to long", ((IntToDoubleFunction) LambdaShapes::twice).applyAsDouble(Integer.MAX_VALUE));
        show("unbox and widen", ((Function<Character, Object>) LambdaShapes::half).apply('c'));
        show("unbox float", ((Function<Float, Number>) LambdaShapes::half).apply(3f));
        show("box", ((IntFunction<Object>) LambdaShapes::same).apply(1000));
        show("box cached", ((IntFunction<Integer>) LambdaShapes::same).apply(5) == Integer.valueOf(5));
        show("erased result", ((ToLongFunction<Integer>) LambdaShapes::same).applyAsLong(9));
        show("erased boolean", ((Predicate<Boolean>) LambdaShapes::same).test(true));
        ((LongConsumer) LambdaShapes::twice).accept(1);
        ((Consumer<String>) String::length).accept("dropped");
        attempt("wrong class", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        attempt("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        attempt("null box", () -> ((Function<Long, Long>) LambdaShapes::twice).apply(null));
    }

    static void captures(boolean z, byte b, char c, long j, float f, double d, int[] a) {
        Supplier<String> all = () -> "" + z + b + c + j + f + d + a[0];
        show("captures", all.get());
    }

    static void classes() {
        Class<?> type = constant().getClass();
        show("one instance", constant() == constant());
        show("name", type.getName().replaceAll("\\d+/0x\\p{XDigit}+$", ""));
        show("flags", type.isHidden() + " " + type.isSynthetic() + " " + Modifier.toString(type.getModifiers()));
        show("nest", type.getNestHost().getName());
        show("domain", type.getProtectionDomain() == LambdaShapes.class.getProtectionDomain());
        show("members", type.getDeclaredMethods().length + " " + type.getDeclaredFields().length);
        show("markers", Arrays.toString(((Runnable & Marker & Serializable) () -> {}).getClass().getInterfaces()));
        Bridged bridged = () -> "bridged";
        show("bridges", ((Source<?>) bridged).get() + " " + ((TextSource) bridged).get());
        show("during initialization", early().run() + Early.FIRST.run());
        Supplier<StackTraceElement[]> trace = () -> new Throwable().getStackTrace();
        show("caller", trace.get()[1].getMethodName());
    }

    static void describe(Serializable lambda) throws ReflectiveOperationException {
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        SerializedLambda form = (SerializedLambda) replace.invoke(lambda);
        show("serialized", String.join(" ", form.getCapturingClass(), form.getFunctionalInterfaceClass(),
                form.getFunctionalInterfaceMethodName(), form.getFunctionalInterfaceMethodSignature(),
                "" + form.getImplMethodKind(), form.getImplClass(), form.getImplMethodName(),
                form.getImplMethodSignature(), form.getInstantiatedMethodType()));
        for (int i = 0; i < form.getCapturedArgCount(); i++) show("  captured", form.getCapturedArg(i));
        Method resolve = SerializedLambda.class.getDeclaredMethod("readResolve");
        Method revive = LambdaShapes.class.getDeclaredMethod("$deserializeLambda$", resolve.getDeclaringClass());
        show("  revived", revive.invoke(null, form) instanceof Saved);
    }

    void serialization(long offset, String unit) throws ReflectiveOperationException {
        describe((Saved<Integer, String>) n -> n + offset + unit);
        describe((Saved<Integer, Integer>) this::scaled);
        describe((Saved<Integer, LambdaShapes>) LambdaShapes::new);
        describe((Saved<List<?>, Integer>) List::size);
        describe((Saved<String, Integer>) String::length);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        new LambdaShapes(3).kinds();
        conversions();
        captures(true, (byte) -2, 'c', 1L << 33, 1.5f, -0.0, new int[] {8});
        classes();
        new LambdaShapes(4).serialization(10, "m");
    }
}
