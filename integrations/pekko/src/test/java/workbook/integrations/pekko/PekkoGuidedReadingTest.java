package workbook.integrations.pekko;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import workbook.testkit.conformance.GuidedReading;

class PekkoGuidedReadingTest {
    @Test
    void findsEveryMethodThatTheLessonLinksTo() throws IOException {
        GuidedReading.assertLinksMatchClasses("04-actors", ClassLoader.getSystemClassLoader());
    }
}
