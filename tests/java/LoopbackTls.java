// flags: --add-exports java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports java.base/sun.security.x509=ALL-UNNAMED
// javac-flags: --add-exports java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports java.base/sun.security.x509=ALL-UNNAMED
// stress-gc: 20000
// stress-deopt: 200
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import sun.security.tools.keytool.CertAndKeyGen;
import sun.security.x509.X500Name;

/** TLS between two threads, with a certificate made on the spot. */
public class LoopbackTls {
    static SSLContext selfTrusting() throws Exception {
        CertAndKeyGen generator = new CertAndKeyGen("EC", "SHA256withECDSA");
        generator.generate(256);
        Certificate[] chain = {generator.getSelfCertificate(new X500Name("CN=carafe"), 3600)};
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", generator.getPrivateKey(), new char[1], chain);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[1]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static Object echo(ServerSocket server) throws IOException {
        try (Socket peer = server.accept()) {
            peer.getOutputStream().write(peer.getInputStream().readNBytes(4));
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        SSLContext context = selfTrusting();
        ServerSocket server = context.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
        for (String suite : new String[] {"TLS_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256"}) {
            new Thread(new FutureTask<>(() -> echo(server))).start();
            try (var client = (SSLSocket) context.getSocketFactory().createSocket(server.getInetAddress(),
                    server.getLocalPort())) {
                client.setEnabledCipherSuites(new String[] {suite});
                client.getOutputStream().write("ping".getBytes());
                System.out.println(new String(client.getInputStream().readNBytes(4)) + " over "
                        + client.getSession().getProtocol() + " from " + client.getSession().getPeerPrincipal());
            }
        }
    }
}
