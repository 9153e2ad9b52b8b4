-- What the scenarios share: a map's settings, and measures of what the animals did.
local Mountain = ...
local Watch = { TEN_MINUTES = 600 }

-- One habitat, with a crossing. `counts` is a number of animals, or a table of them by name.
function Watch.options(counts, seed, circle)
    local habitat = { forest = Mountain.FOREST, meadow = Mountain.MEADOW, crossing = Mountain.CROSSING }
    return { [type(counts) == 'table' and 'counts' or 'count'] = counts, seed = seed,
        habitats = { circle and { forest = circle, meadow = circle } or habitat } }
end

function Watch.need(holds, fault, ...)
    if not holds then error(fault:format(...), 2) end
end

function Watch.distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

function Watch.travelled(entity)
    local length = 0
    for i = 2, #entity.track do length = length + Watch.distance(entity.track[i - 1], entity.track[i]) end
    return length
end

-- The share of its time, or of its time since `from`, for which something `holds`.
function Watch.share(entity, holds, from)
    local count, total = 0, 0
    for _, moment in ipairs(entity.track) do
        if moment.time >= (from or 0) then count, total = count + (holds(moment) and 1 or 0), total + 1 end
    end
    return count / total
end

function Watch.playing(clip) return function(moment) return moment.clip == clip end end

function Watch.within(circle, margin)
    return function(moment) return Watch.distance(moment, circle) <= circle.radius + (margin or 0) end
end

-- The script catches its own errors, so they show only in the log.
function Watch.all_is_well(game, count)
    Watch.need(game.log == '' and #game.entities == count, '%d animals; %s', #game.entities, game.log)
    return game.entities
end

function Watch.all_stay_in(game, circle)
    for _, entity in ipairs(game.entities) do
        local is_home = Watch.within(circle, 150)
        local share = Watch.share(entity, function(moment) return moment.height > 50 or is_home(moment) end)
        Watch.need(share == 1, '%s is away from home %.0f%% of the time', entity.name, 100 - 100 * share)
    end
end

return Watch
