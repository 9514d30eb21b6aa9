# Apache Thrift's stock Perl client. Its library has the binary protocol only.
use strict;
use warnings;
use Thrift::BinaryProtocol;
use Thrift::HttpClient;
use Types;

sub from_word { pack 'H*', substr shift, 1 }
sub to_word   { 'x' . unpack 'H*', shift }

sub exchange {
    my ($protocol_name, $url, $trust, $timeout, $id, $count, @words) = @_;
    return 'unsupported' if $protocol_name ne 'binary' || $trust ne '-';
    my $request = FlowFileRequest->new({id => $id});
    if ($count ne '-') {
        my @parts = map { from_word($_) } @words;
        my $content = pop @parts;
        $request->flowFile(ThriftFlowFile->new({attributes => {@parts}, content => $content}));
    }

    my $transport = Thrift::HttpClient->new($url);
    $transport->setTimeout($timeout);
    my $protocol = Thrift::BinaryProtocol->new($transport);
    $request->write($protocol);
    $transport->flush;
    my $reply = FlowFileReply->new;
    $reply->read($protocol);

    my $file = $reply->flowFile;
    my @file = $file ? (scalar(keys %{$file->attributes}), map { to_word($_) } %{$file->attributes}, $file->content) : '-';
    return join ' ', 'ok', $reply->responseCode, $reply->id, @file;
}

$| = 1;
while (my $line = <STDIN>) {
    my ($request, @words) = split ' ', $line;
    my $reply = $request eq 'hello' ? 'ok exchange/sync' : eval { exchange(@words) };
    print $reply // 'failed ' . ((ref $@ ? $@->{message} : $@) =~ s/[^ -~]/?/gr), "\n";
}
