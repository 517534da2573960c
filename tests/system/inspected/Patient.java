import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** A job with a leak, a deadlock and, if asked, a thread that burns CPU. It lives until its input ends. */
public class Patient {
    static class Order {
        final long id;
        final String customer;
        boolean paid;

        Order(long id) {
            this.id = id;
            customer = "customer " + id;
        }
    }

    static final List<Order> orders = new ArrayList<>();
    static final double[] prices = {1.5, -2.25};
    static volatile long spins;

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) LockSupport.parkNanos(100_000);
    }

    static void deadlock() {
        Object stock = new Object();
        ReentrantLock ledger = new ReentrantLock();
        CountDownLatch latch = new CountDownLatch(2);
        Thread seller = start("seller", () -> {
            synchronized (stock) {
                meet(latch);
                ledger.lock();
            }
        });
        Thread auditor = start("auditor", () -> {
            ledger.lock();
            meet(latch);
            synchronized (stock) {
                ledger.unlock();
            }
        });
        while (seller.getState() != Thread.State.WAITING || auditor.getState() != Thread.State.BLOCKED)
            LockSupport.parkNanos(100_000);
    }

    static void spin() {
        while (true) spins++;
    }

    public static void main(String[] arguments) throws Exception {
        List<String> wishes = List.of(arguments);
        for (int id = 0; id < 1234 || wishes.contains("overflow"); id++) orders.add(new Order(id));
        deadlock();
        if (wishes.stream().anyMatch(wish -> wish.startsWith("spin"))) start("a rather busy poller", Patient::spin);
        System.out.println("ready \u2615\ud83e\uddc9");
        System.in.read();
    }
}
