import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.Callable;

/** Drives natives.c. */
public class Natives {
    static class Parent {
        static long counter = 1;
        boolean flag;
        char letter = 'a';
        float ratio = 1.5f;
        Parent next;

        String who() { return "parent"; }
    }

    static class Child extends Parent {
        Child(char letter) { this.letter = letter; }
        String who() { return "child"; }
    }

    abstract static class Abstract {}
    static class Defined {}

    static native double spill(int a, float b, long c, double d, byte e, float f, short g, double h, char i, float j,
            boolean k, double l, Object m, float n, double o, float p, int q);
    static native byte over_loaded(int value);
    static native boolean over_loaded(String[] value, long bits);
    static native int größe();
    static native int missing(int[] values);
    static native int registered();
    static native void unregister();
    static native String callBack(int form);
    static native String members(Parent object);
    static native Object construct(Class<?> type);
    static native Object reflect(Member member);
    static native Class<?> define(ClassLoader loader, byte[] bytes);
    static native void failWith(int which);
    static native String strings(String text);
    static native void arrays(long[] elements, short[] critical, Object[] objects);
    static native int churn(int rounds);
    static native String references(Object object);
    static native ByteBuffer buffer(ByteBuffer given);
    static native void visitFromNativeThread();
    synchronized native boolean locks(Object other);

    static String take(byte b, float f, long j, boolean z, double d, char c, Object o) {
        return b + " " + f + " " + j + " " + z + " " + d + " " + c + " " + o;
    }

    static void visited() {
        Thread thread = Thread.currentThread();
        System.out.println(thread.getName() + " " + thread.getThreadGroup().getName() + " " + thread.isDaemon());
    }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        show(() -> größe());
        System.loadLibrary("natives");
        show(() -> spill(-1, 2, 3L << 33, 4, (byte) -5, 6, (short) -7, 8, '\uffff', 10, true, 12, "", 14, 15, 16, 17));
        show(() -> over_loaded(0x1ff) + " " + over_loaded(args, 0x102) + " " + over_loaded(args, 0x100) + " " + größe());
        show(() -> missing(null));
        show(() -> registered());
        unregister();
        show(() -> registered());
        for (int form = 0; form < 3; form++) System.out.println(callBack(form));

        Parent object = new Child('x');
        System.out.println(members(object) + " " + object.flag + object.letter + object.ratio + Parent.counter + (object.next == object));
        show(() -> ((Parent) construct(Child.class)).letter);
        show(() -> construct(Abstract.class));
        show(() -> reflect(Parent.class.getDeclaredField("counter")));
        show(() -> reflect(Parent.class.getDeclaredMethod("who")));
        show(() -> reflect(Child.class.getDeclaredConstructor(char.class)));
        byte[] bytes = Natives.class.getResourceAsStream("Natives$Defined.class").readAllBytes();
        ClassLoader loader = new ClassLoader() {};
        show(() -> define(loader, bytes).getClassLoader() == loader);
        show(() -> define(loader, Arrays.copyOf(bytes, 9)));
        for (int i = 0; i < 12; i++) {
            int which = i;
            show(() -> { failWith(which); return "nothing thrown"; });
        }

        System.out.println(strings("a\0é€\ud83d\ude00").chars().boxed().toList());
        long[] elements = {1, 2, 3};
        short[] critical = {4, 5};
        Object[] objects = {"first", null};
        arrays(elements, critical, objects);
        System.out.println(Arrays.deepToString(new Object[] {elements, critical, objects}));
        System.out.println(churn(Integer.parseInt(args[0])) + " " + references(object));
        System.out.println(buffer(ByteBuffer.allocateDirect(5).put(1, (byte) 9)).getShort() + " " + buffer(ByteBuffer.allocate(5)));
        visitFromNativeThread();
        System.out.println(new Natives().locks(object) + " " + Thread.holdsLock(object));
    }
}
