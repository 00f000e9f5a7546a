package workbook.cli.selfcheck;

/** A command whose required arguments depend on its other arguments, which its annotations cannot express. */
public interface ValidatedCommand {
    /**
     * Validates the parsed arguments without reading a file.
     *
     * @throws picocli.CommandLine.ParameterException if an argument is missing or conflicts with another
     */
    void validateArguments();
}
