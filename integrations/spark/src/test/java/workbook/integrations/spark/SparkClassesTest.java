package workbook.integrations.spark;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import workbook.testkit.conformance.GuidedReading;
import workbook.testkit.conformance.RealSystemsPage;

class SparkClassesTest {
    @Test
    void findsEveryDocumentedSparkClass() {
        RealSystemsPage.assertClassesExist("org.apache.spark");
    }

    @Test
    void findsEveryMethodThatTheLessonLinksTo() throws IOException {
        GuidedReading.assertLinksMatchClasses("05-master-worker", ClassLoader.getSystemClassLoader());
    }
}
