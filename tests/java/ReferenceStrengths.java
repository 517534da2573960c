// memory: 200
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;

/** Weak references clear before finalization and phantom ones after; queues, finalizers and cleaners get their work. */
public class ReferenceStrengths {
    static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
    static final Semaphore done = new Semaphore(0);
    static volatile Object held;
    static WeakReference<Object> weak;
    static PhantomReference<Object> phantom;
    static SoftReference<Object> soft;

    static class Reviver implements Cloneable {
        final int[] contents = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            held = this;
            done.release();
        }
    }

    static void prepare() {
        held = new Reviver();
        weak = new WeakReference<>(held, queue);
        phantom = new PhantomReference<>(held, queue);
        soft = new SoftReference<>(new StringBuilder("soft"));
    }

    static void show(String when) {
        System.out.println(when + ": weak " + weak.refersTo(null) + ", phantom " + phantom.refersTo(null) + ", " + soft.get());
    }

    static int revivedContents() {
        return ((Reviver) held).contents[0];
    }

    static void registerCleaner() {
        Cleaner.create().register(new Object(), done::release);
    }

    public static void main(String[] arguments) throws InterruptedException {
        prepare();
        System.gc();
        show("held");

        held = null;
        System.gc();
        done.acquire();
        System.out.println("weak queued " + (queue.remove() == weak) + ", revived with " + revivedContents());
        show("revived");

        held = null;
        do System.gc();
        while (queue.remove(20) != phantom);
        show("gone");
        System.out.println("finalized again: " + done.tryAcquire());

        registerCleaner();
        System.gc();
        done.acquire();
        System.out.println("cleaned");
    }
}
