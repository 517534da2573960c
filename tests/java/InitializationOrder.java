import java.util.concurrent.CountDownLatch;

/** What starts a class's initialization, in which order, and what a failed one leaves behind (JVMS 5.5). */
public class InitializationOrder {
    static int say(String text) { System.out.println("  " + text); return 1; }

    interface Plain { int X = say("Plain"); }
    interface WithDefault { int X = say("WithDefault"); default void run() {} }
    interface Below extends WithDefault { int Y = say("Below"); }
    interface WithPrivate { int X = say("WithPrivate"); private void help() {} }
    static class Parent { static int inherited = say("Parent"); }
    static class Child extends Parent implements Plain, Below, WithPrivate { static { say("Child"); } }

    interface Upper { int X = say("Upper"); default void run() {} }
    interface Lower extends Upper { int Y = say("Lower"); }

    static class Early { static { say("constants seen from the superclass: " + Late.read()); } }
    static class Late extends Early {
        static final long NUMBER = 1L << 40;
        static final String TEXT = "text";
        static int computed = say("Late");
        static String read() {
            try {
                return Late.class.getDeclaredField("NUMBER").get(null) + " " + Late.class.getDeclaredField("TEXT").get(null) + " " + computed;
            } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
        }
    }

    static class Throws { static int x = 1 / Integer.parseInt("0"); }
    static class ThrowsError { static int x; static { if (x == 0) throw new InternalError(); } }
    static class Heir extends Throws { static int y = say("Heir"); }

    static final CountDownLatch entered = new CountDownLatch(1);
    static class Slow {
        static int value;
        static {
            entered.countDown();
            try { Thread.sleep(30); } catch (InterruptedException e) { throw new AssertionError(e); }
            value = 42;
        }
    }

    static void step(String name, Runnable action) {
        System.out.println(name);
        try {
            action.run();
        } catch (Throwable thrown) {
            for (Throwable t = thrown; t != null; t = t.getCause()) say(t + " at " + t.getStackTrace()[0].getMethodName());
        }
    }

    public static void main(String[] args) throws Exception {
        step("arrays and class literals", () -> say(new Child[1].length + Child.class.getName()));
        step("an inherited field", () -> Child.inherited++);
        step("an instance", () -> new Child());
        step("an interface's field", () -> say("" + Lower.Y));
        step("recursion", () -> say(Late.read()));
        step("an exception", () -> Throws.x++);
        step("again", () -> Throws.x++);
        step("a failed superclass", () -> Heir.y++);
        step("again", () -> Heir.y++);
        step("an error", () -> ThrowsError.x++);
        step("again", () -> ThrowsError.x++);

        Thread first = new Thread(() -> Slow.value++);
        first.start();
        entered.await();
        System.out.println("a second thread waits: " + (Slow.value >= 42));
        first.join();
    }
}
