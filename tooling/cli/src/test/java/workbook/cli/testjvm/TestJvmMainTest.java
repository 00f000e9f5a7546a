package workbook.cli.testjvm;

import static org.awaitility.Awaitility.await;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TestJvmMainTest {
    @Test
    void hasLeakedWorkWhileDelayedTaskIsPending() {
        CompletableFuture<String> pending = new CompletableFuture<String>().orTimeout(1, TimeUnit.DAYS);
        try {
            await().until(TestJvmMain::hasLeakedWork);
        } finally {
            pending.complete("in time");
        }
        await().until(() -> !TestJvmMain.hasLeakedWork());
    }
}
