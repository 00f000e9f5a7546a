package workbook.cluster.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FailureMessagesTest {
    @Test
    void truncationKeepsTheCauseAfterALongPath() {
        IOException failure = new IOException("cannot write " + "/directory".repeat(100) + ": no space left on device");

        assertThat(FailureMessages.formatFailure(failure))
                .startsWith("IOException: cannot write /directory")
                .endsWith("/directory: no space left on device")
                .hasSize(303);
    }
}
