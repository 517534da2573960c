// flags: -Xmx64m
// stress-gc: 2000
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** What libraries ask about the VM's flags, and what monitoring asks about its compiler. */
public class VmOptionBeans {
    public static void main(String[] arguments) {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"UseCompressedOops", "UseCompressedClassPointers", "ObjectAlignmentInBytes"})
            System.out.println(bean.getVMOption(name).getValue() + " " + bean.getVMOption(name).isWriteable());
        System.out.println(Long.parseLong(bean.getVMOption("MaxHeapSize").getValue()) >= Runtime.getRuntime().maxMemory());
        System.out.println(bean.getDiagnosticOptions().stream().allMatch(option -> option.isWriteable()));
        try {
            bean.getVMOption("Misspelt");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        System.out.println(compiler == null || compiler.getTotalCompilationTime() >= 0);
    }
}
