import java.security.AccessControlContext;
import java.security.AccessControlException;
import java.security.AccessController;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;

/** Permission checks see the domains on the stack, and the context given to doPrivileged. */
// stress-gc: 500
@SuppressWarnings("removal")
public class AccessContexts {
    static String check(String permission) {
        try {
            AccessController.checkPermission(new RuntimePermission(permission));
            return permission + " granted";
        } catch (AccessControlException denied) {
            return permission + " denied";
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        // Code from the class path may exit the VM, and may not replace its streams.
        System.out.println(check("exitVM.0") + ", " + check("setIO"));
        PrivilegedAction<String> exit = () -> check("exitVM.0");
        ProtectionDomain[] powerless = {new ProtectionDomain(null, new Permissions())};
        AccessControlContext restricted = new AccessControlContext(powerless);
        System.out.println(AccessController.doPrivileged(exit));
        System.out.println(AccessController.doPrivileged(exit, restricted));
        PrivilegedAction<String> nested = () -> AccessController.doPrivileged(exit);
        System.out.println(AccessController.doPrivileged(nested, restricted));

        PrivilegedAction<Thread> makeThread = () -> new Thread(() -> System.out.println("inherited: " + exit.run()));
        Thread heir = AccessController.doPrivileged(makeThread, restricted);
        heir.start();
        heir.join();
    }
}
