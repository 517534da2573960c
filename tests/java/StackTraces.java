import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** What stack traces hold, and what they leave out. */
public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() { this("made in two constructors"); }
        Custom(String message) { super(message); }
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Maker {
        final Throwable made = new Error("made in another class's constructor");
    }

    static class Broken {
        static int value = Integer.parseInt("x");
    }

    static Throwable atDepth(int depth) { return depth == 0 ? new Throwable() : atDepth(depth - 1); }

    public static void fail() { throw new Custom(); }

    static void show(Runnable action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            thrown.printStackTrace(System.out);
        }
    }

    static void otherThread() throws InterruptedException {
        Object gate = new Object();
        CountDownLatch waiting = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            synchronized (gate) {
                waiting.countDown();
                try {
                    gate.wait();
                } catch (InterruptedException expected) {
                    System.out.println("interrupted");
                }
            }
        });
        System.out.println(thread.getStackTrace().length);
        thread.start();
        waiting.await();
        synchronized (gate) {
            for (StackTraceElement frame : thread.getStackTrace()) {
                if (frame.getClassName().contains("$$Lambda")) continue; // HotSpot shows another thread's hidden frames.
                System.out.println(frame.getClassName() + " " + frame.getMethodName() + " " + frame.getLineNumber());
            }
        }
        thread.interrupt();
        thread.join();
        System.out.println(thread.getStackTrace().length);
    }

    public static void main(String[] arguments) throws Exception {
        show(StackTraces::fail);
        new Maker().made.printStackTrace(System.out);
        show(() -> System.out.println(Broken.value));
        show(() -> System.arraycopy(null, 0, arguments, 0, 0));
        System.out.println(atDepth(10).getStackTrace().length + " " + atDepth(1100).getStackTrace().length);

        Throwable refilled = atDepth(3);
        System.out.println(Arrays.toString(refilled.fillInStackTrace().getStackTrace()));

        Method fail = StackTraces.class.getMethod("fail");
        try {
            fail.invoke(null);
        } catch (ReflectiveOperationException thrown) {
            thrown.printStackTrace(System.out);
        }
        otherThread();
    }
}
