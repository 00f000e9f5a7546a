package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.testkit.DesignRules;
import workbook.testkit.WorkbookRoot;

class DesignRulesTest {
    private final DesignRules violatorRules = DesignRules.of(RuleViolatingClass.class);

    @AfterEach
    void clearRootProperty() {
        System.clearProperty(WorkbookRoot.PROPERTY);
    }

    @Test
    void acceptsCompliantClass() {
        assertThatCode(() -> DesignRules.of(RuleCompliantClass.class)
                        .forbidBlockingCalls()
                        .forbidSystemClock()
                        .forbidUnseededRandom()
                        .forbidThreadCreation()
                        .forbidLocks())
                .doesNotThrowAnyException();
    }

    @Test
    void reportsViolatingCallForEachRule() {
        assertThatThrownBy(violatorRules::forbidBlockingCalls)
                .hasMessageContainingAll("CompletableFuture.join", "DesignRulesTest.java:");
        assertThatThrownBy(violatorRules::forbidSystemClock).hasMessageContaining("Instant.now");
        assertThatThrownBy(violatorRules::forbidUnseededRandom).hasMessageContaining("Math.random");
        assertThatThrownBy(violatorRules::forbidThreadCreation).hasMessageContaining("constructor Thread.");
        assertThatThrownBy(violatorRules::forbidLocks)
                .hasMessageContaining("RuleViolatingClass.violateRules uses synchronized");
    }

    @Test
    void detectsThreadBuildersAndBlockingExecutorClose() {
        DesignRules rules = DesignRules.of(ThreadBuilderClient.class);

        assertThatThrownBy(rules::forbidThreadCreation)
                .hasMessageContainingAll("Thread.ofPlatform", "Thread.ofVirtual", "Thread.startVirtualThread");
        assertThatThrownBy(rules::forbidBlockingCalls).hasMessageContaining("ExecutorService.close");
    }

    @Test
    void forbidsOtherExerciseClassesButAllowsHelperClasses(@TempDir Path root) throws IOException {
        System.setProperty(WorkbookRoot.PROPERTY, root.toString());
        Path catalogFile = Files.createDirectory(root.resolve("09-sample")).resolve("exercises.toml");

        Files.writeString(catalogFile, "files = ['src/main/java/workbook/testkitclient/RuleViolatingClass.java']");
        assertThatCode(violatorRules::forbidDependenciesOnOtherExercises).doesNotThrowAnyException();

        Files.writeString(catalogFile, "files = ['src/main/java/workbook/testkitclient/RuleCompliantClass.java']");
        assertThatThrownBy(violatorRules::forbidDependenciesOnOtherExercises)
                .hasMessageContaining("RuleCompliantClass");
    }
}

final class RuleCompliantClass {
    String joinWords(List<String> words) {
        return String.join(" ", words) + words.get(0);
    }
}

final class RuleViolatingClass {
    List<Object> violateRules(CompletableFuture<String> reply) {
        synchronized (this) {
            return List.of(reply.join(), Instant.now(), Math.random(), new Thread(() -> {}), new RuleCompliantClass());
        }
    }
}

final class ThreadBuilderClient {
    void startThreadsAndClosePool(Runnable task, ExecutorService pool) {
        Thread.ofPlatform().start(task);
        Thread.ofVirtual().start(task);
        Thread.startVirtualThread(task);
        pool.close();
    }
}
