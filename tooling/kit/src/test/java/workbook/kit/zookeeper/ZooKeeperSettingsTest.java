package workbook.kit.zookeeper;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;

class ZooKeeperSettingsTest {
    @Test
    void parsesServersAndChroot() {
        ZooKeeperSettings settings = parseSettings("a:1,[::1]:2/course/一班/");

        assertThat(settings.servers()).containsExactly(new Address("a", 1), new Address("::1", 2));
        assertThat(settings.chroot()).isEqualTo("/course/一班");
        assertThat(parseSettings("a:1").chroot()).isEmpty();
        assertThat(parseSettings("a:1/").chroot()).isEmpty();
    }

    @Test
    void rejectsInvalidConnectString() {
        for (String text : List.of("", "a", "a:1,", "/x", "a:0", "a:1/x,b:2/x")) {
            assertThatThrownBy(() -> parseSettings(text), text).isInstanceOf(InvalidInputException.class);
        }
        for (String chroot : List.of("//x", "/..", "/x y", "/zookeeper", "/𠮷", "/" + "x".repeat(200))) {
            assertThatThrownBy(() -> parseSettings("a:1" + chroot), chroot).hasMessageContaining("chroot");
        }
    }

    @Test
    void acceptsChrootAndTimeoutAtTheirLimits() {
        assertThat(parseSettings("a:1/" + "x".repeat(199)).chroot()).hasSize(200);
        for (Duration timeout : List.of(ofSeconds(1), ofSeconds(3_600))) {
            assertThat(ZooKeeperSettings.parse("a:1", timeout).sessionTimeout()).isEqualTo(timeout);
        }
        for (Duration timeout : List.of(ofMillis(999), ofMillis(3_600_001))) {
            assertThatThrownBy(() -> ZooKeeperSettings.parse("a:1", timeout))
                    .hasMessageContaining("--zookeeper-timeout");
        }
    }

    private static ZooKeeperSettings parseSettings(String text) {
        return ZooKeeperSettings.parse(text, ofSeconds(10));
    }
}
