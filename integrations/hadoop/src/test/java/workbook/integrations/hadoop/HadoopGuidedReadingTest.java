package workbook.integrations.hadoop;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.testkit.conformance.GuidedReading;

class HadoopGuidedReadingTest {
    @Test
    void findsEveryMrv1MethodThatTheLessonLinksTo() throws IOException {
        URL jar = Objects.requireNonNull(
                ClassLoader.getSystemResource("hadoop-core-1.2.1.jar"), "The profile peers copies MRv1's jar");
        try (var classLoader = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader())) {
            GuidedReading.assertLinksMatchClasses("01-function-calls", classLoader);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"02-async-dispatcher", "03-state-machine"})
    void findsEveryYarnMethodThatTheLessonLinksTo(String module) throws IOException {
        GuidedReading.assertLinksMatchClasses(module, ClassLoader.getSystemClassLoader());
    }

    @ParameterizedTest
    @CsvSource({
        "SyncDispatcher.dispatch,  3.5.0, AsyncDispatcher.java, 266, The class of",
        "AsyncDispatcher.dispatch, 3.4.1, AsyncDispatcher.java, 266, The jar of",
        "AsyncDispatcher.dispatch, trunk, AsyncDispatcher.java, 266, matches",
        "AsyncDispatcher.dispatch, 3.5.0, Dispatcher.java,      266, The source file of",
        "AsyncDispatcher.post,     3.5.0, AsyncDispatcher.java, 266, The first statement of",
        "AsyncDispatcher.dispatch, 3.5.0, AsyncDispatcher.java, 100, The first statement of"
    })
    void rejectsAnIncorrectLink(String method, String release, String file, int line, String expectedMessage) {
        String url = "https://github.com/apache/hadoop/blob/rel/release-%s/src/org/apache/hadoop/yarn/event/%s#L%d"
                .formatted(release, file, line);

        assertThatThrownBy(() -> GuidedReading.assertLinkMatchesClass(
                        "`" + method + "`", url, ClassLoader.getSystemClassLoader()))
                .hasMessageContaining(expectedMessage);
    }
}
