// stress-gc: 1000
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Sockets of each kind on the loopback interface, and threads that block on them while others collect. */
public class LoopbackSockets {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    interface Waker {
        void wake(Thread thread) throws IOException;
    }

    static Object outcome(Callable<?> action) {
        try {
            return action.call();
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }

    static void blockAndWake(Callable<?> blocking, Waker waker) throws Exception {
        FutureTask<?> task = new FutureTask<>(() -> outcome(blocking));
        Thread thread = new Thread(task);
        thread.start();
        while (Arrays.stream(thread.getStackTrace()).limit(1)
                .noneMatch(frame -> frame.isNativeMethod() && frame.getMethodName().matches("accept0?|wait|read0")))
            Thread.sleep(1);
        System.gc();
        waker.wake(thread);
        System.out.println(task.get());
    }

    static void streams() throws Exception {
        ServerSocket server = new ServerSocket();
        server.bind(ANY_PORT);
        byte[] sent = new byte[300_000];
        new Random(1).nextBytes(sent);
        try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort()); Socket peer = server.accept()) {
            FutureTask<byte[]> received = new FutureTask<>(peer.getInputStream()::readAllBytes);
            new Thread(received).start();
            client.getOutputStream().write(sent);
            client.shutdownOutput();
            System.out.println(Arrays.equals(sent, received.get()));
            client.setSoTimeout(5);
            System.out.println(outcome(client.getInputStream()::read));
        }
        blockAndWake(server::accept, thread -> server.close());
    }

    static void datagrams() throws Exception {
        try (DatagramSocket socket = new DatagramSocket(ANY_PORT)) {
            socket.send(new DatagramPacket("datagram".getBytes(), 8, socket.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            socket.receive(packet);
            System.out.println(new String(packet.getData()));
        }
    }

    static void selection() throws Exception {
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of("socket"));
                var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept();
                var selector = Selector.open()) {
            peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            blockAndWake(selector::select, thread -> selector.wakeup());
            blockAndWake(selector::select, thread -> client.write(ByteBuffer.allocateDirect(3)));
            System.out.println(peer.read(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocateDirect(2)}));
            blockAndWake(() -> client.read(ByteBuffer.allocate(1)), Thread::interrupt);
        }
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                var client = AsynchronousSocketChannel.open()) {
            client.connect(server.getLocalAddress()).get();
            var reading = client.read(ByteBuffer.allocate(9));
            server.accept().get().write(ByteBuffer.allocate(5)).get();
            System.out.println(reading.get());
        }
    }

    public static void main(String[] arguments) throws Exception {
        streams();
        datagrams();
        selection();
        asynchronous();
    }
}
