import java.io.*;
import java.lang.ref.WeakReference;
import java.net.*;
import java.nio.*;
import java.nio.file.*;
import java.security.*;
import java.security.cert.Certificate;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

/** Runs plug-ins in loaders of its own, which print every request. Arguments: a scenario, then jars. */
public class Host {
    static class Plugins extends ClassLoader {
        final String label;
        final Map<String, byte[]> files = new HashMap<>();
        final ProtectionDomain domain;
        final Set<String> missingOnce = new HashSet<>();
        boolean childFirst;
        static boolean isAnonymous;

        Plugins(String label, String place, ClassLoader parent) throws IOException {
            super(parent);
            this.label = label;
            String[] parts = place.split("!/");
            String url = Path.of(parts[0]).toUri().toURL().toString();
            if (parts.length > 1) url = "jar:" + url + "!/" + parts[1] + "!/";
            domain = new ProtectionDomain(new CodeSource(new URL(url), (Certificate[]) null), null);
            if (Files.isDirectory(Path.of(place))) {
                for (File file : new File(place).listFiles()) files.put(file.getName(), Files.readAllBytes(file.toPath()));
                return;
            }
            try (JarFile jar = new JarFile(parts[0])) {
                if (parts.length > 1) {
                    JarInputStream inner = new JarInputStream(jar.getInputStream(jar.getEntry(parts[1])));
                    for (JarEntry entry; (entry = inner.getNextJarEntry()) != null; )
                        files.put(entry.getName(), inner.readAllBytes());
                } else {
                    for (JarEntry entry : Collections.list(jar.entries()))
                        files.put(entry.getName().replace(".cls", ".class"), jar.getInputStream(entry).readNBytes((int) entry.getSize()));
                }
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            System.out.println((name.startsWith("java.") ? "~" : "") + label + " is asked for " + name);
            if (missingOnce.remove(name)) throw new ClassNotFoundException(name);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            return childFirst && files.containsKey(name + ".class") ? findClass(name) : super.loadClass(name, resolve);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = files.get(name + ".class");
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length, isAnonymous ? null : domain);
        }

        boolean has(String name) { return findLoadedClass(name) != null; }
    }

    static void run(ClassLoader loader, String name) throws Exception {
        try {
            ((Runnable) Class.forName(name, true, loader).getConstructor().newInstance()).run();
        } catch (LinkageError e) {
            System.out.println(e.getClass());
        }
    }

    static Plugins open(String label, String place) throws IOException {
        return new Plugins(label, place, Host.class.getClassLoader());
    }

    static void collect(String place) throws Exception {
        Plugins loader = open("doomed", place);
        run(loader, "Plugin");
        Class<?> kept = Class.forName("Helper", false, loader);
        WeakReference<Object> loaderRef = new WeakReference<>(loader), classRef = new WeakReference<>(kept);
        loader = null;
        System.gc();
        System.out.println("kept by its class: " + (loaderRef.get() == kept.getClassLoader()));
        kept = null;
        System.gc();
        System.out.println("collected: " + (loaderRef.get() == null) + " " + (classRef.get() == null));
        run(open("heir", place), "Plugin");
    }

    static ClassLoader parallel(String place) throws IOException {
        return new URLClassLoader(new URL[] {Path.of(place).toUri().toURL()});
    }

    /** Has several threads make each loader's first definitions at once. */
    static void race(String place) throws Exception {
        for (int round = 0; round < 4; round++) {
            ClassLoader loader = parallel(place);
            var start = new java.util.concurrent.CyclicBarrier(4);
            var pool = java.util.concurrent.Executors.newCachedThreadPool();
            List<java.util.concurrent.Callable<Object>> tasks = new ArrayList<>();
            for (String name : List.of("Plugin", "Second", "Plugin", "Second")) {
                tasks.add(() -> {
                    start.await();
                    run(loader, name);
                    return null;
                });
            }
            for (var result : pool.invokeAll(tasks)) result.get();
            pool.shutdown();
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("anonymous")) {
            Plugins.isAnonymous = true;
            arguments = Arrays.copyOfRange(arguments, 1, arguments.length);
        }
        switch (arguments[0]) {
            case "each" -> {
                for (int i = 1; i < arguments.length; i++) {
                    Plugins loader = open("loader" + i, arguments[i]);
                    run(loader, "Plugin");
                    System.out.println("has Unused: " + loader.has("Unused"));
                }
            }
            case "chain", "child-first" -> {
                Plugins child = new Plugins("child", arguments[2], open("parent", arguments[1]));
                child.childFirst = arguments[0].equals("child-first");
                run(child, "Plugin");
            }
            case "missing" -> {
                Plugins loader = open("loader", arguments[1]);
                loader.missingOnce.add(arguments[2]);
                for (String name : List.of("Plugin", "Second", "Plugin")) run(loader, name);
            }
            case "twice" -> {
                Plugins loader = open("loader", arguments[1]);
                run(loader, "Plugin");
                try {
                    loader.findClass("Helper");
                } catch (LinkageError e) {
                    System.out.println(e.getClass());
                }
            }
            case "override" -> {
                Plugins loader = open("loader", arguments[1]);
                run(loader, "Plugin");
                loader.files.put("Generated.class", HexFormat.of().parseHex(arguments[2]));
                run(loader, "Generated");
            }
            case "race" -> race(arguments[1]);
            case "flood" -> {
                for (int i = 0; i < 1000; i++) run(parallel(arguments[1]), "Second");
            }
            case "collect" -> collect(arguments[1]);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
