@import gg.jte.Content
@import io.bhealth.web.Assets
@import io.bhealth.web.Frame
@import java.util.List
@import java.util.stream.Stream
@param Frame frame
@param String title
@param Content content
@param String section = ""
@param String query = ""
@param boolean needsScript = true
@param List<String> assets = java.util.List.of()
!{List<String> files = Stream.concat(needsScript ? Stream.of("style.css", "page.js") : Stream.of("style.css"), assets.stream()).toList();}
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  @if(frame.standalone())
    <meta http-equiv="Content-Security-Policy" content="${Assets.inlinePolicy(files)}">
  @endif
  <title>${title} · bhealth</title>
  <link rel="icon" href="data:,">
  @for(String file : files)
    @if(file.endsWith(".css") && frame.standalone())
      <style>$unsafe{Assets.text(file)}</style>
    @elseif(file.endsWith(".css"))
      <link rel="stylesheet" href="/assets/${file}">
    @endif
  @endfor
</head>
<body>
<header>
  @if(frame.standalone())
    <span class="brand">bhealth</span>
  @else
    <a class="brand" href="/">bhealth</a>
    <nav aria-label="Sections">
      @for(String name : List.of("Overview", "Jobs", "Hosts", "Fabric", "Report"))
        <a href="/${name.equals("Overview") ? "" : name.toLowerCase(java.util.Locale.ROOT)}" aria-current="${name.equals(section) ? "page" : "false"}">${name}</a>
      @endfor
    </nav>
    <form action="/search" role="search">
      <input type="search" name="q" value="${query}" maxlength="200" placeholder="Job, host, switch, GUID or user" aria-label="Job, host, switch, GUID or user" required>
      <button>Search</button>
    </form>
  @endif
</header>
<main>
${content}
</main>
<footer>As of ${frame.time(frame.now())}</footer>
@for(String file : files)
  @if(file.endsWith(".js") && frame.standalone())
    <script>$unsafe{Assets.text(file)}</script>
  @elseif(file.endsWith(".js"))
    <script src="/assets/${file}"></script>
  @endif
@endfor
</body>
</html>
