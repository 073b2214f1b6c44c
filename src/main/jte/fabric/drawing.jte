@import io.bhealth.model.Labels
@import io.bhealth.web.FabricDrawing
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@param FabricDrawing drawing
@param String size
<svg class="${size}" viewBox="0 0 ${drawing.width()} ${drawing.height()}" role="group" aria-label="The switches by tier">
  !{String cabling = drawing.cabling();}
  @if(!cabling.isEmpty())<path class="cabling" d="${cabling}"></path>@endif
  @for(FabricDrawing.Line line : drawing.badLinks())
    <a class="line ${Tone.of(Labels.of(line.worst().severity())).css()}" href="${Urls.ofSwitch(line.worst().cable().switchPort().guid())}">
      <title>${line.worst().place()}: ${line.worst().summary()}${line.findings().size() > 1 ? ", and " + (line.findings().size() - 1) + " more" : ""}</title>
      <path d="${line.path()}"></path>
    </a>
  @endfor
  @for(FabricDrawing.Heading heading : drawing.headings())
    <text class="tier" x="14" y="${heading.y()}">${heading.text()}</text>
  @endfor
  @for(FabricDrawing.Tile tile : drawing.tiles())
    <a class="switch ${Tone.of(tile.health()).css()}" href="${Urls.ofSwitch(tile.judged().node().guid())}" transform="translate(${tile.x()} ${tile.y()})">
      <title>${tile.judged().node().name()}: ${tile.health()}</title>
      <rect width="${drawing.tileWidth()}" height="${FabricDrawing.TILE_HEIGHT}" rx="4"></rect>
      <text class="mark" x="11" y="17">${tile.mark()}</text>
      <text x="21" y="17">${tile.label()}</text>
    </a>
  @endfor
</svg>
