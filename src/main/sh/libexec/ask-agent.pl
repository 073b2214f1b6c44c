# Sends the agent one request.  Usage: perl ask-agent.pl SOCKET SECONDS 'GET /v1/status'
# Prints the answer, or fails with the reason. Starting curl, or loading even one of Perl's modules,
# would take longer than the agent needs to answer.

my ($socket, $seconds, $request) = @ARGV;
my ($unix, $stream, $nonblocking) = (1, 1, 2048);
$SIG{PIPE} = 'IGNORE';

socket(my $agent, $unix, $stream | $nonblocking, 0) or die "$!\n";
connect($agent, pack('S Z108', $unix, $socket)) or die "it is not running, or takes no calls ($!)\n";
syswrite($agent, "$request HTTP/1.1\r\n\r\n");

my $answer = '';
do {
    vec(my $watched, fileno $agent, 1) = 1;
    (my $ready, $seconds) = select($watched, undef, undef, $seconds);
    die "it timed out\n" unless $ready > 0;
} while sysread($agent, $answer, 65536 - length $answer, length $answer);

my ($status, $text) = $answer =~ m{^HTTP/1\.1 (\d+) .*?\r\n\r\n(.*)}s or die "it hung up\n";
die "it answered $status: $text" unless $status == 200;
print $text;
