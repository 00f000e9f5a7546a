<project><artifactId>01-sums</artifactId></project>
