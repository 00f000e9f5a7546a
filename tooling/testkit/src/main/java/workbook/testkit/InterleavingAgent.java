package workbook.testkit;

import java.lang.reflect.Field;
import org.jetbrains.lincheck.jvm.agent.InstrumentationMode;
import org.jetbrains.lincheck.jvm.agent.JavaAgentAttachType;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;

/**
 * Keeps Lincheck's instrumentation installed across scenarios. Lincheck otherwise retransforms its classes before and
 * after each one, which costs several times as much as exploring a small scenario.
 */
final class InterleavingAgent {
    private InterleavingAgent() {}

    static void runInstrumented(Runnable scenarios) {
        RunningTest.runUnmonitored(() -> VirtualThreads.runWithPlatformThreads(() -> {
            LincheckInstrumentation agent = LincheckInstrumentation.INSTANCE;
            if (agent.getJavaAgentAttachType() == null) {
                agent.attachJavaAgentDynamically(null);
            }
            agent.install(InstrumentationMode.MODEL_CHECKING);
            try {
                setAttachType(JavaAgentAttachType.STATIC);
                scenarios.run();
            } finally {
                agent.uninstall();
                setAttachType(JavaAgentAttachType.DYNAMIC);
            }
        }));
    }

    /** Lincheck neither installs nor uninstalls an agent that was attached statically. The field has no setter. */
    private static void setAttachType(JavaAgentAttachType attachType) {
        try {
            Field field = LincheckInstrumentation.class.getDeclaredField("javaAgentAttachType");
            field.setAccessible(true);
            field.set(null, attachType);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("LincheckInstrumentation.javaAgentAttachType is not accessible", e);
        }
    }
}
