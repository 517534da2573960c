// flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
// javac-flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.invoke.MethodHandles;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/** Each intrinsic of the compiler, on ordinary and odd arguments. The interpreter runs the methods themselves. */
public class Intrinsics {
    static final Unsafe U = Unsafe.getUnsafe();
    static final long[] LONGS = {0, 1, -1, 5, 32, 0x80, 0x80000000L, 0x0102030405060708L, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY};
    static final Class<?>[] CLASSES = {
        Object.class, String.class, Comparable.class, int.class, void.class, int[].class, Object[].class, String[].class
    };
    static final Object[] OBJECTS = {null, "text", 1, new int[3], new String[2], new Object[] {"a", 1, null}, new long[4]};
    static final String[] STRINGS = {
        "", "a", "abc", "abd", "the quick brown fox jumps", "the quick brown fox jumped", "caf\u00e9 au lait, s'il vous",
        "twenty plain letters \u20ac", "fox"
    };

    Object reference;
    int number;

    interface Case {
        Object run(int i, int j) throws Exception;
    }

    static class Sheep implements Cloneable {
        int wool = 7;

        Sheep copy() throws CloneNotSupportedException {
            return (Sheep) clone();
        }
    }

    static void sweep(String name, int rows, int columns, Case body) {
        long digest = 0;
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                String outcome;
                try {
                    outcome = Arrays.deepToString(new Object[] {body.run(i, j)});
                } catch (Exception e) {
                    outcome = e.getClass().getName() + e.getStackTrace()[0].getMethodName();
                }
                digest = digest * 1000003 + outcome.hashCode();
            }
        }
        System.out.println(name + " " + digest);
    }

    static void numbers() {
        sweep("ints", LONGS.length, LONGS.length, (i, j) -> {
            int a = (int) LONGS[i], b = (int) LONGS[j];
            return new int[] {
                Math.abs(a), Math.min(a, b), Math.max(a, b), Integer.bitCount(a), Integer.numberOfLeadingZeros(a),
                Integer.numberOfTrailingZeros(a), Integer.reverseBytes(a), Integer.rotateLeft(a, b),
                Integer.rotateRight(a, b), Float.floatToRawIntBits(Float.intBitsToFloat(a) * 1f)
            };
        });
        sweep("longs", LONGS.length, LONGS.length, (i, j) -> {
            long a = LONGS[i], b = LONGS[j];
            return new long[] {
                Math.abs(a), Math.multiplyHigh(a, b), Long.bitCount(a), Long.numberOfLeadingZeros(a),
                Long.numberOfTrailingZeros(a), Long.reverseBytes(a), Long.rotateLeft(a, (int) b),
                Long.rotateRight(a, (int) b), Double.doubleToRawLongBits(Double.longBitsToDouble(a))
            };
        });
        sweep("doubles", DOUBLES.length, 1, (i, j) -> {
            double a = DOUBLES[i];
            return new double[] {
                Math.sqrt(a), StrictMath.sqrt(a), Math.abs(a), Math.abs((float) a), Math.floor(a), Math.ceil(a), Math.rint(a)
            };
        });
        sweep("checkIndex", LONGS.length, LONGS.length, (i, j) -> Objects.checkIndex((int) LONGS[i], (int) LONGS[j]));
        sweep("long checkIndex", LONGS.length, LONGS.length, (i, j) -> Objects.checkIndex(LONGS[i], LONGS[j]));
    }

    static void classes() {
        sweep("kinds", CLASSES.length, CLASSES.length, (i, j) -> {
            Class<?> c = CLASSES[i];
            return new boolean[] {c.isArray(), c.isPrimitive(), c.isInterface(), c.isAssignableFrom(CLASSES[j])};
        });
        sweep("supers", CLASSES.length, 1, (i, j) -> CLASSES[i].getSuperclass() + " " + CLASSES[i].getModifiers());
        sweep("known kinds", 1, 1, (i, j) -> new boolean[] {
            int[].class.isArray(), int.class.isPrimitive(), Object.class.isAssignableFrom(String.class),
            int.class.isInstance(1), Comparable.class.isInstance("")
        });
        sweep("isInstance", CLASSES.length, OBJECTS.length, (i, j) -> CLASSES[i].isInstance(OBJECTS[j]));
        sweep("getClass", OBJECTS.length, OBJECTS.length, (i, j) -> OBJECTS[i].getClass().getName()
                + (OBJECTS[i].getClass() == OBJECTS[j].getClass()) + (OBJECTS[j].getClass() == String.class));
        sweep("newArray", CLASSES.length, 3, (i, j) -> Array.newInstance(CLASSES[i], j - 1).getClass());
        sweep("known newArray", 1, 3, (i, j) -> Array.newInstance(String.class, j - 1));
        sweep("getLength", OBJECTS.length, 1, (i, j) -> Array.getLength(OBJECTS[i]));
        sweep("caller", 1, 1, (i, j) -> MethodHandles.lookup().lookupClass());
    }

    static void objects() {
        sweep("hash", 3, 3, (i, j) -> {
            Object object = new Object();
            int first = i == 0 ? object.hashCode() : 0;
            synchronized (object) {
                int locked = j == 0 ? System.identityHashCode(object) : object.hashCode();
                return (i != 0 || first == locked) + " " + (locked == object.hashCode()) + System.identityHashCode(null);
            }
        });
        sweep("clone", 1, 1, (i, j) -> new Object[] {LONGS.clone(), STRINGS.clone(), new Sheep().copy().wool});
        sweep("no clone", 1, 1, (i, j) -> new Intrinsics().clone());
        sweep("thread", 1, 1, (i, j) -> Thread.currentThread().getName());
        sweep("references", 2, 2, (i, j) -> {
            Object referent = STRINGS[i];
            WeakReference<Object> weak = new WeakReference<>(referent);
            PhantomReference<Object> phantom = new PhantomReference<>(referent, null);
            Object[] seen = {weak.get(), weak.refersTo(STRINGS[j]), phantom.get(), phantom.refersTo(STRINGS[j])};
            Reference.reachabilityFence(referent);
            return seen;
        });
        sweep("arraycopy types", OBJECTS.length, OBJECTS.length, (i, j) -> {
            System.arraycopy(OBJECTS[i], 0, OBJECTS[j], 0, 2);
            return OBJECTS[j];
        });
        sweep("arraycopy bounds", 7, 7, (i, j) -> {
            char[] array = {'a', 'b', 'c', 'd', 'e'};
            System.arraycopy(array, i - 1, array, 1, j - 1);
            return array;
        });
    }

    static void strings() {
        sweep("pairs", STRINGS.length, STRINGS.length, (i, j) -> {
            String a = STRINGS[i], b = new String(STRINGS[j].toCharArray());
            return new Object[] {a.equals(b), a.compareTo(b), a.indexOf(b), a.indexOf(b, j), a.indexOf('o', j * 3), a + b};
        });
        sweep("coding", STRINGS.length, 3, (i, j) -> {
            String text = STRINGS[i];
            char[] chars = new char[24];
            text.getChars(0, text.length(), chars, j);
            StringBuilder wide = new StringBuilder("\u20ac").append(text);
            wide.setCharAt(0, 'x');
            return new Object[] {
                chars, wide.toString(), new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8),
                StandardCharsets.UTF_8.newEncoder().encode(java.nio.CharBuffer.wrap(chars)).array()
            };
        });
    }

    static Object[] accessEachType(Object base, long offset, long value) {
        U.putLong(base, offset, value);
        U.putByte(base, offset + 1, (byte) 0x81);
        U.putShortVolatile(base, offset + 2, (short) value);
        U.putIntRelease(base, offset + 8, (int) value);
        U.putFloat(base, offset + 12, value);
        U.putLongUnaligned(base, offset + 17, value);
        U.putCharUnaligned(base, offset + 25, (char) value);
        U.putBoolean(base, offset + 16, value > 0);
        U.fullFence();
        return new Object[] {
            U.getLongVolatile(base, offset), U.getByte(base, offset + 1), U.getBoolean(base, offset + 1),
            U.getChar(base, offset + 2), U.getShort(base, offset), U.getIntAcquire(base, offset + 8),
            U.getFloat(base, offset + 12), U.getDouble(base, offset + 8), U.getIntUnaligned(base, offset + 23),
            U.getLongUnaligned(base, offset + 15, true), U.compareAndSetInt(base, offset + 8, 5, 6),
            U.compareAndExchangeLong(base, offset, U.getLong(base, offset), 9), U.getAndAddLong(base, offset, value),
            U.getAndSetInt(base, offset + 8, 3), U.getAndAddInt(base, offset + 8, -4), U.getLong(base, offset + 8)
        };
    }

    static void unsafe() {
        long memory = U.allocateMemory(32);
        sweep("memory", LONGS.length, 2, (i, j) -> j == 0
                ? accessEachType(null, memory, LONGS[i])
                : accessEachType(new long[4], Unsafe.ARRAY_LONG_BASE_OFFSET, LONGS[i]));
        sweep("copyMemory", 4, 4, (i, j) -> {
            byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8};
            U.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + i, null, memory, j);
            U.copyMemory(null, memory, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, j);
            return bytes;
        });
        U.freeMemory(memory);
        long field = U.objectFieldOffset(Intrinsics.class, "reference");
        long number = U.objectFieldOffset(Intrinsics.class, "number");
        Intrinsics old = new Intrinsics();
        System.gc();
        sweep("fields", 3, 3, (i, j) -> {
            old.number = i;
            U.putInt(old, number, j);
            U.putReferenceRelease(old, field, STRINGS[i]);
            return new Object[] {
                old.number, U.compareAndSetReference(old, field, STRINGS[j], new int[] {i}), old.reference,
                U.getAndSetReference(old, field, new int[] {j}), U.getReferenceVolatile(old, field),
                ((Sheep) U.allocateInstance(Sheep.class)).wool
            };
        });
    }

    public static void main(String[] args) {
        numbers();
        classes();
        objects();
        strings();
        unsafe();
    }
}
