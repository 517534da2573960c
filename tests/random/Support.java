import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What every random program extends: inputs, checksums, and the loop that calls its tests. In phase 0, the warm-up,
 * inputs are tame and objects are of one class. Each later phase brings wilder inputs and more classes.
 */
abstract class Support {
    static final int PHASES = 4, WARM_UP_ROUNDS = 136, LATER_ROUNDS = 40, ROUNDS_PER_RESET = 8, MAX_STRING = 40;
    static final String PADDING = "0123456789abcdef";

    static int phase, round;
    static int initialized; // How many of the lazy classes have begun to be.
    static long trace; // What methods have to say beyond their results.

    final Map<Integer, LongSupplier> tests = new TreeMap<>();

    private static long random = 1;
    private static String programName;
    private static Object[] instances;
    private static int usableClasses = 1;
    private static final Map<Class<?>, Object> latestArrays = new HashMap<>();

    interface Op {
        long apply(long a, int b);
    }

    interface Summed {
        long sum();
    }

    record Pair(int count, double weight, Object payload) {}

    /** For objects that seldom leave the method that makes them. A field is named for its type. */
    static class Cell implements Summed {
        boolean _boolean;
        byte _byte;
        short _short;
        char _char;
        int _int;
        long _long;
        float _float;
        double _double;
        Object _Object;
        Integer _Integer = 0;
        Long _Long = 0L;
        volatile int count;
        Cell inner;

        synchronized int add(int amount) { return count += 100 / amount; }

        public long sum() {
            long h = hash(_boolean) + 3 * _byte + 5 * _short + 7 * _char + 11L * _int + 13 * _long + 17 * count;
            return h + hash(_float) + 3 * hash(_double) + hash(_Object) + hash(_Integer) + hash(_Long) + hash(inner);
        }
    }

    static final Cell CELL = new Cell();
    static Object escaped;

    enum Color {
        RED, GREEN, BLUE, GREY;

        static final Color[] ALL = values();
    }

    static class Trouble extends RuntimeException {
        Trouble(String message) {
            super(message);
        }
    }

    /** These lead to the intrinsics of Unsafe and of method handles. */
    static class Handles {
        static final VarHandle ints = MethodHandles.arrayElementVarHandle(int[].class);
        static final VarHandle longs = MethodHandles.arrayElementVarHandle(long[].class);
        static final VarHandle Objects = MethodHandles.arrayElementVarHandle(Object[].class);
        static final VarHandle intView = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        static final VarHandle longView = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        static final MethodHandle MIX, SUM;

        static {
            try {
                MethodType type = MethodType.methodType(long.class, long.class, long.class);
                MIX = MethodHandles.lookup().findStatic(Support.class, "mix", type);
                SUM = MethodHandles.lookup().findVirtual(Summed.class, "sum", MethodType.methodType(long.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static long sum(Summed summed) {
            try {
                return summed == null ? 0 : (long) SUM.invokeExact(summed);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }

        static long mix(long a, long b) {
            try {
                return (long) MIX.invokeExact(a, b);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    /** Gives every static a new value. */
    abstract void reset();

    /** A checksum of the statics. */
    abstract long state();

    /** Prints a line for each test in each phase. The first that differs between two JVMs names the culprit. */
    final void run(int subclasses) {
        programName = getClass().getName();
        instances = new Object[subclasses];
        for (phase = 0; phase < PHASES; phase++)
            tests.forEach(this::runRounds);
    }

    private static int firstRound(int phase) { return phase == 0 ? 0 : WARM_UP_ROUNDS + (phase - 1) * LATER_ROUNDS; }

    private void runRounds(int test, LongSupplier call) {
        long results = 0, states = 0;
        int thrown = 0;
        random = test * PHASES + phase;
        trace = 0;
        escaped = null;
        for (round = firstRound(phase); round < firstRound(phase + 1); round++) {
            if (round % ROUNDS_PER_RESET == 0) {
                Arrays.fill(instances, null);
                latestArrays.clear();
                reset();
            }
            // After the reset, so that a test may be the one to load the class.
            if (phase > 0 && usableClasses < instances.length && below(120) == 0) usableClasses++;
            try {
                results = mix(results, call.getAsLong());
            } catch (RuntimeException | Error e) {
                results = mix(results, hashThrown(e));
                thrown++;
            }
            if ((round + 1) % ROUNDS_PER_RESET == 0) states = mix(states, state() + hash(instances) + hash(escaped) + CELL.sum());
        }
        System.out.println("test" + test + " phase " + phase + ": results " + results + ", state " + states
                + ", trace " + trace + ", thrown " + thrown);
    }

    static Object instance(int n) {
        int which = (n >>> 1) % usableClasses;
        return instances[which] != null ? instances[which] : create(which);
    }

    private static Object create(int which) {
        try {
            Class<?> subclass = Class.forName(programName + "$Sub" + which);
            return instances[which] = subclass.getDeclaredConstructor(int.class).newInstance(which);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Long runs of equal elements, and few others. */
    static class Runs {
        static final byte[] bytes = new byte[150];
        static final char[] chars = new char[150];
        static final int[] ints = new int[150];
        static final long[] longs = new long[150];

        static {
            for (int i : new int[] {9, 41, 47, 100, 133})
                longs[i] = (long) (ints[i] = (chars[i] = (char) ((bytes[i] = 1) << 8)) << 8) << 40;
        }
    }

    static String clip(String text) { return text.length() > MAX_STRING ? text.substring(0, MAX_STRING) : text; }
    static long scale(long a, int b) { return a * b; }

    // Checksums.

    static long mix(long h, long value) { return (h ^ h >>> 29) * 0x9e3779b97f4a7c15L + value; }
    static long hash(long value) { return value; }
    static long hash(boolean value) { return value ? 1 : 2; }
    static long hash(float value) { return Float.floatToIntBits(value); }
    static long hash(double value) { return Double.doubleToLongBits(value); }

    static long hash(Object value) {
        if (!(value instanceof Object[] array)) return hashShallow(value);
        long h = 0;
        for (Object element : array) h = h * 31 + hashShallow(element);
        return h;
    }

    private static long hashShallow(Object value) {
        if (value == null) return 3;
        if (value instanceof Summed summed) return summed.sum();
        if (value instanceof int[] array) return Arrays.hashCode(array);
        if (value instanceof long[] array) return Arrays.hashCode(array);
        if (value instanceof byte[] array) return Arrays.hashCode(array);
        if (value instanceof char[] array) return Arrays.hashCode(array);
        if (value instanceof short[] array) return Arrays.hashCode(array);
        if (value instanceof float[] array) return Arrays.hashCode(array);
        if (value instanceof double[] array) return Arrays.hashCode(array);
        if (value instanceof boolean[] array) return Arrays.hashCode(array);
        return value instanceof String || value instanceof Number || value instanceof Pair ? value.hashCode() : 5;
    }

    /** Now and then with the message and the lines of the program that it passed, which are slow to get. */
    static long hashThrown(Throwable thrown) {
        long h = thrown.getClass().getName().hashCode();
        if (round % 16 != 13) return h;
        for (StackTraceElement frame : thrown.getStackTrace())
            if (frame.getClassName().startsWith(programName)) h = mix(h, frame.getLineNumber());
        return h + hash(thrown.getMessage());
    }

    // Inputs.

    private static final long[] EDGES = {0, 1, -1, 2, 15, 16, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535,
        Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE + 1, 0xffffffffL, 1L << 32,
        Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] FRACTIONS = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, 0x1p31, -0x1p63};
    private static final String[] STRINGS = {"carafe", "a pot and cups", "Aa", "BB", "", "caf\u00e9", "\u20ac uro"};
    private static final Op[] OPS = {(a, b) -> a + b, (a, b) -> a << b, (a, b) -> a / b, Support::scale};

    private static long next() { return random = random * 6364136223846793005L + 1442695040888963407L; }
    private static int below(int limit) { return (int) (next() >>> 33) % limit; }

    static boolean isOdd() { return below(6) < phase; }
    static boolean isNull() { return phase > 1 && below(40) == 0; }
    static int anyLength() { return phase > 1 && below(12) == 0 ? below(16) : 16 + below(8); }

    static long anyLong() {
        if (!isOdd()) return phase == 0 ? 1 + below(14) : below(9) - 1;
        return below(2) == 0 ? EDGES[below(EDGES.length)] : next() >> below(64);
    }

    static int anyInt() { return (int) anyLong(); }
    static short anyShort() { return (short) anyLong(); }
    static char anyChar() { return (char) anyLong(); }
    static byte anyByte() { return (byte) anyLong(); }
    static boolean anyBoolean() { return isOdd(); }
    static double anyDouble() { return isOdd() ? FRACTIONS[below(FRACTIONS.length)] : anyLong() / 4.0; }
    static float anyFloat() { return (float) anyDouble(); }
    static String anyString() { return isNull() ? null : STRINGS[below(isOdd() ? STRINGS.length : 2)]; }
    static Pair anyPair() { return isNull() ? null : new Pair(anyInt(), anyDouble(), anyString()); }
    static Op anyOp() { return OPS[isOdd() ? below(OPS.length) : 0]; }

    static Object anyObject() {
        return switch (below(4)) {
            case 0 -> anyString();
            case 1 -> anyInts();
            case 2 -> anyInt();
            default -> anyLong();
        };
    }

    static <T> T[] filled(T[] array, Supplier<T> element) {
        for (int i = 0; i < array.length; i++) array[i] = element.get();
        return orEarlier(array);
    }

    /** Often the array of the same class that was given last, so that different variables hold the same one. */
    @SuppressWarnings("unchecked")
    private static <T> T orEarlier(T array) {
        if (below(3) == 0) latestArrays.remove(array.getClass());
        return isNull() ? null : (T) latestArrays.computeIfAbsent(array.getClass(), unused -> array);
    }

    static int[][] anyRows() {
        int[] even = anyInts(), odd = anyInts();
        return filled(new int[anyLength()][], () -> below(2) == 0 ? even : odd);
    }

    static boolean[] anyBooleans() {
        boolean[] array = new boolean[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyBoolean();
        return orEarlier(array);
    }

    static byte[] anyBytes() {
        byte[] array = new byte[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyByte();
        return orEarlier(array);
    }

    static short[] anyShorts() {
        short[] array = new short[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyShort();
        return orEarlier(array);
    }

    static char[] anyChars() {
        char[] array = new char[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyChar();
        return orEarlier(array);
    }

    static int[] anyInts() {
        int[] array = new int[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyInt();
        return orEarlier(array);
    }

    static long[] anyLongs() {
        long[] array = new long[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyLong();
        return orEarlier(array);
    }

    static float[] anyFloats() {
        float[] array = new float[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyFloat();
        return orEarlier(array);
    }

    static double[] anyDoubles() {
        double[] array = new double[anyLength()];
        for (int i = 0; i < array.length; i++) array[i] = anyDouble();
        return orEarlier(array);
    }
}
