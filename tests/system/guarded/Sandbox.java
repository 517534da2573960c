import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.Permission;
import java.util.function.Function;

/**
 * Usage: Sandbox STEP... A step is "manager" or "own-rules", which install a security manager; "plugin=JAR", which goes
 * on with the classes of another loader; or CLASS.METHOD, one of the ways in which `Uses` names a restricted class.
 */
public class Sandbox extends SecurityManager {
    static class OwnRules extends Sandbox {
        @Override
        public void checkPackageAccess(String name) {
            if (name.equals("java.util.zip")) throw new SecurityException(name);
        }
    }

    @Override
    public void checkPermission(Permission permission) {
        String name = permission.getName();
        if (name.endsWith("Package.sun.misc") || name.endsWith("Package.jdk.internal.misc")) throw new SecurityException(name);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] steps) throws Exception {
        ClassLoader loader = Sandbox.class.getClassLoader();
        for (String step : steps) {
            if (step.equals("manager") || step.equals("own-rules")) {
                System.setSecurityManager(step.equals("manager") ? new Sandbox() : new OwnRules());
            } else if (step.startsWith("plugin=")) {
                String[] jars = step.substring("plugin=".length()).split(":");
                loader = new URLClassLoader(new URL[] {Path.of(jars[0]).toUri().toURL(), Path.of(jars[1]).toUri().toURL()}, null);
            } else {
                String[] parts = step.split("\\.");
                var uses = (Function<String, Object>) loader.loadClass(parts[0]).getConstructor().newInstance();
                try {
                    System.out.println(step + ": " + uses.apply(parts[1]));
                } catch (SecurityException | BootstrapMethodError e) {
                    System.out.println(step + ": " + e);
                }
            }
        }
    }
}
