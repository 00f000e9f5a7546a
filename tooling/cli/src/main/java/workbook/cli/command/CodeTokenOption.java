package workbook.cli.command;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import workbook.cli.launch.CodeTokenFile;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.ClusterRoles;

/** The option that {@code worker} and {@code submit} share. A token is never an argument, which other users can list. */
final class CodeTokenOption {
    @Option(
            names = "--code-token-file",
            paramLabel = "FILE",
            description = "The file with the code token (~/.workbook-code-token, which is created on first use).")
    private @Nullable Path file;

    boolean isPresent() {
        return file != null;
    }

    /** Creates only the default file, because a missing file that the user named is probably a misspelled one. */
    String readToken(ClusterRoles.Endpoint endpoint) {
        CodeTokenFile tokenFile = file == null ? CodeTokenFile.ofCurrentUser() : new CodeTokenFile(file);
        if (file == null) {
            tokenFile.createIfAbsent();
        }
        String token = tokenFile.readToken();
        if (endpoint.token().filter(token::equals).isPresent()) {
            throw new InvalidInputException(
                    "the code token in " + tokenFile.path() + " must differ from the join token, which every node has");
        }
        return token;
    }
}
