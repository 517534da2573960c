import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.tools.attach.VirtualMachine;
import java.lang.management.*;
import javax.management.*;
import javax.management.remote.*;

/** Attaches to a job as JConsole does, reads every attribute of its platform beans, and has it dump its heap. */
public class BeanClient {
    static void readEverything(MBeanServerConnection server) throws Exception {
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    // A bean may lack thresholds, allocation figures and a boot class path, if it says so.
                    if (!attribute.getName().matches(".*(Threshold|Allocated|BootClassPath).*")) throw e;
                }
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        VirtualMachine job = VirtualMachine.attach(arguments[0]);
        System.out.println("command " + job.getSystemProperties().get("sun.java.command"));
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(job.startLocalManagementAgent()))) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            readEverything(server);
            MemoryMXBean memory = ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class);
            memory.gc();
            System.out.println("heap " + memory.getHeapMemoryUsage().getUsed());
            System.out.println("pools " + ManagementFactory.getPlatformMXBeans(server, MemoryPoolMXBean.class).size());
            System.out.println("collections " + ManagementFactory.getPlatformMXBeans(server, GarbageCollectorMXBean.class)
                .stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum());
            System.out.println("classes "
                + ManagementFactory.getPlatformMXBean(server, ClassLoadingMXBean.class).getLoadedClassCount());
            ThreadMXBean threads = ManagementFactory.getPlatformMXBean(server, ThreadMXBean.class);
            System.out.println("deadlocked " + threads.findDeadlockedThreads().length);
            ManagementFactory.getPlatformMXBean(server, HotSpotDiagnosticMXBean.class).dumpHeap(arguments[1], true);
        }
    }
}
